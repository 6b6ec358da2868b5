package plot

import (
	"fmt"
	"slices"

	"github.com/regress/regress"
)

// someRows is what a picture lacks if the model suits it, and the subject has no rows.
const someRows = "rows: name their file after the model"

// CheckAhead returns the error that [Draw] would give for a kind whatever the rows were, so that they need not be read.
func (s Subject) CheckAhead(kind Kind) error {
	if kind == "" {
		return nil
	}
	members := []regress.Group{{Model: s.Model}}
	if s.Model.By() != nil {
		members = s.Model.Groups()
	}
	var refusal error
	for _, member := range members {
		own, err := newScene(Subject{Model: member.Model, Along: s.Along})
		if err != nil || own.check() != nil {
			continue
		}
		r, err := own.recipe(kind)
		if err != nil || own.maySuit(r) {
			return err
		}
		if refusal == nil {
			refusal = unsuited(kind, r.lacks(own), own.possibleKinds(len(members) > 1))
		}
	}
	return refusal
}

// maySuit reports whether a scene that has no rows lacks nothing else for a picture.
func (s *scene) maySuit(r recipe) bool {
	lack := r.lacks(s)
	return lack == "" || lack == someRows || (r.kind == Grid || r.kind == Complexity) && s.hasDegrees()
}

// possibleKinds returns those that may suit the scene, alone or as one panel of several.
func (s *scene) possibleKinds(amongGroups bool) (kinds []Kind) {
	for _, r := range recipes() {
		if s.maySuit(r) && (!amongGroups || slices.Contains(inOnePanel, r.kind)) {
			kinds = append(kinds, r.kind)
		}
	}
	return kinds
}

// unsuited returns the error for a kind that lacks something.
func unsuited(kind Kind, lack string, suitable []Kind) error {
	problem := fmt.Sprintf("%s needs %s", kind, lack)
	if suitable != nil {
		problem += "; as things are, choose from " + join(suitable)
	}
	return badOption("--kind", "%s", problem)
}
