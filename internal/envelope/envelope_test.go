package envelope

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type note struct {
	Stamp
	Text    string             `json:"text"`
	Numbers []float64          `json:"numbers"`
	Seed    uint64             `json:"seed"`
	ByName  map[string]float64 `json:"by_name"`
}

var (
	errNotNote = errors.New("not a note")
	notes      = Format{Noun: "note", Other: errNotNote, Command: "write one", Indent: " "}
	sample     = note{
		Text: "a <b> & \"é\" \u2028 \\", Numbers: []float64{0, 1, -2.5, 1e-7, 1e-6, 1e20, 1e21, 5e-324},
		Seed: math.MaxUint64, ByName: map[string]float64{"": 1, "checksum": 2, "é<": 3},
	}
)

func written(t *testing.T) string {
	t.Helper()
	var file strings.Builder
	if err := notes.Write(&file, new(sample)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// reformat respells a document as another program might: with its keys sorted, and its strings and numbers in other forms.
func reformat(t *testing.T, text []byte) []byte {
	t.Helper()
	var members map[string]json.RawMessage
	var elements []json.RawMessage
	var str string
	switch {
	case text[0] == '{' && json.Unmarshal(text, &members) == nil:
		for key, member := range members {
			members[key] = reformat(t, member)
		}
		text, _ = json.MarshalIndent(members, "", "\t")
	case text[0] == '[' && json.Unmarshal(text, &elements) == nil:
		for i, element := range elements {
			elements[i] = reformat(t, element)
		}
		text, _ = json.Marshal(elements)
	case text[0] == '"' && json.Unmarshal(text, &str) == nil:
		text = []byte(strconv.QuoteToASCII(str))
	case bytes.ContainsAny(text, ".-"):
		x, _ := strconv.ParseFloat(string(text), 64)
		text = strconv.AppendFloat(nil, x, 'E', 17, 64)
	}
	return text
}

func TestAFileSurvivesBeingReformatted(t *testing.T) {
	var got note
	if err := notes.Read(bytes.NewReader(reformat(t, []byte(written(t)))), &got); err != nil {
		t.Fatal(err)
	}
	sameScalars := got.Text == sample.Text && got.Seed == sample.Seed
	if !sameScalars || !slices.Equal(got.Numbers, sample.Numbers) || !maps.Equal(got.ByName, sample.ByName) {
		t.Errorf("got %+v", got)
	}
}

func TestTheChecksumDoesNotDependOnTheTypeThatReadsIt(t *testing.T) {
	var grown struct {
		Added int `json:"added"`
		Seed  uint64
		Stamp
	}
	if err := notes.Read(strings.NewReader(written(t)), &grown); err != nil || grown.Seed != sample.Seed {
		t.Errorf("got %+v and %v", grown, err)
	}
}

// The answer is that of: printf %s '{"a":[1,0.5,"\u003c"],"b":{"x":null,"y":true},"checksum":""}' | sha256sum
func TestTheChecksumIsOfTheCanonicalForm(t *testing.T) {
	const want = "0bf8ffa8c4662dd81ed2df3d03aa23b1945b5adff3c2139fba24823f9d43aadd"
	if got := checksum([]byte(`{"checksum": "x", "b": {"y": true, "x": null}, "a": [1.0, 5e-1, "<"]}`), alphabetical); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnyEditIsDamage(t *testing.T) {
	good := written(t)
	edits := map[string]string{"-2.5": "-2.6", "<b>": "<i>", `"seed"`: `"deed"`, `"checksum": 2`: `"checksum": 4`, "551615": "551614"}
	for old, edited := range edits {
		if err := notes.Read(strings.NewReader(strings.Replace(good, old, edited, 1)), new(note)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s for %s: got %v", edited, old, err)
		}
	}
	for text, want := range map[string]error{
		"x,y":                        errNotNote,
		`{"format": "regress plan"}`: errNotNote,
		good[:len(good)/2]:           ErrDamaged,
		`{"format": "regress note", "version": 3}`: ErrTooNew,
	} {
		if err := notes.Read(strings.NewReader(text), new(note)); !errors.Is(err, want) {
			t.Errorf("%.40s: got %v, want %v", text, err, want)
		}
	}
}

func TestFilesOfFormatOneKeepTheirChecksumsWhenReformatted(t *testing.T) {
	models, _ := filepath.Glob("../acceptance/testdata/format1*/*.json")
	pieces, _ := filepath.Glob("../acceptance/testdata/format1*/pieces/[pfr]*.json")
	if len(models) == 0 || len(pieces) == 0 {
		t.Fatal("there are no saved files")
	}
	for _, path := range append(models, pieces...) {
		text, err := os.ReadFile(path)
		var stamp Stamp
		if err := cmp.Or(err, json.Unmarshal(text, &stamp)); err != nil {
			t.Fatal(err)
		}
		if _, err := current(reformat(t, text), stamp); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		if _, err := current(bytes.Replace(text, []byte(`"y`), []byte(`"z`), 1), stamp); err == nil {
			t.Errorf("%s: an edit went unseen", path)
		}
	}
}

func FuzzChecksum(f *testing.F) {
	f.Add(`{"a": [1e5, {"": "\"}"}], "b": -0.0}`)
	f.Fuzz(func(t *testing.T, text string) {
		var indented bytes.Buffer
		if !strings.HasPrefix(text, "{") || json.Indent(&indented, []byte(text), "", " ") != nil {
			return
		}
		if checksum([]byte(text), alphabetical) != checksum(indented.Bytes(), alphabetical) {
			t.Error("indenting changed the checksum")
		}
	})
}
