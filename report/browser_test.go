package report_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/regress/regress/internal/runtimes"
)

// browser is a tab of headless Chromium. It speaks the DevTools protocol over a pair of pipes, and so opens no port.
type browser struct {
	*testing.T
	commands *os.File
	replies  *bufio.Reader
	calls    int
	session  string
	events   []message
}

type message struct {
	ID     int             `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  json.RawMessage `json:"error,omitempty"`
	Tab    string          `json:"sessionId,omitempty"`
}

func newBrowser(t *testing.T) *browser {
	if runtime.GOOS == "windows" {
		t.Skip("skipped, since a child inherits no further pipes on Windows")
	}
	cmd := exec.Command(runtimes.Find(t, "chromium", "/usr/bin/google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
		"--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(), "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // it will not start as root otherwise
	}
	theirCommands, commands, err := os.Pipe()
	check(t, err)
	replies, theirReplies, err := os.Pipe()
	check(t, err)
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	check(t, cmd.Start())
	theirCommands.Close()
	theirReplies.Close()
	check(t, replies.SetReadDeadline(time.Now().Add(8*time.Minute)))
	t.Cleanup(func() {
		commands.Close() // which asks it to quit
		defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
		replies.Close()
	})

	b := &browser{T: t, commands: commands, replies: bufio.NewReader(replies)}
	target := call[struct{ TargetID string }](b, "Target.createTarget", `{"url": "about:blank"}`).TargetID
	b.session = call[struct{ SessionID string }](b, "Target.attachToTarget", `{"flatten": true, "targetId": "`+target+`"}`).SessionID
	for _, domain := range []string{"Page", "Runtime", "Network", "Log"} {
		b.do(domain+".enable", "{}")
	}
	return b
}

func (b *browser) receive() (m message) {
	text, err := b.replies.ReadBytes(0)
	check(b.T, err)
	check(b.T, json.Unmarshal(text[:len(text)-1], &m))
	if m.ID == 0 {
		b.events = append(b.events, m)
	}
	return m
}

func call[Result any](b *browser, method, params string) (result Result) {
	b.Helper()
	b.calls++
	text, err := json.Marshal(message{ID: b.calls, Method: method, Params: json.RawMessage(params), Tab: b.session})
	check(b.T, err)
	_, err = b.commands.Write(append(text, 0))
	check(b.T, err)
	reply := b.receive()
	for reply.ID != b.calls {
		reply = b.receive()
	}
	if reply.Error != nil {
		b.Fatalf("%s: %s", method, reply.Error)
	}
	check(b.T, json.Unmarshal(reply.Result, &result))
	return result
}

func (b *browser) do(method, params string) { call[struct{}](b, method, params) }

func (b *browser) open(url string) {
	b.do("Page.navigate", `{"url": `+quoted(url)+`}`)
	for b.evaluate(`location.href + document.readyState`) != url+"complete" {
		time.Sleep(20 * time.Millisecond)
	}
}

// evaluate returns the value of an expression, as text.
func (b *browser) evaluate(expression string) string {
	params := `{"expression": ` + quoted("String("+expression+")") + `}`
	reply := call[struct {
		Result struct{ Value, Description string }
	}](b, "Runtime.evaluate", params)
	if thrown := reply.Result.Description; thrown != "" {
		b.Fatalf("%s: %s", expression, thrown)
	}
	return reply.Result.Value
}

func (b *browser) want(what, expression, value string) {
	b.Helper()
	if got := b.evaluate(expression); got != value {
		b.Errorf("%s: got %q, want %q", what, got, value)
	}
}

func (b *browser) press(key, code string) {
	for _, kind := range []string{"rawKeyDown", "keyUp"} {
		b.do("Input.dispatchKeyEvent", `{"type": "`+kind+`", "key": "`+key+`", "windowsVirtualKeyCode": `+code+`}`)
	}
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}
