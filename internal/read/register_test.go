package read

import (
	"fmt"
	"testing"
)

func TestARegisterForgetsNothing(t *testing.T) {
	const count = 3000
	var keys []MemoKey
	for k := range 2 * count {
		keys = append(keys, KeyOf(fmt.Appendf(make([]byte, 0, 32), "shop number %d", k))) // too long from 1,000 on
	}
	var r Register
	for k, key := range keys[:count] {
		if k%2 == 0 {
			r.Put(key, int32(k))
		}
	}
	got := make([]int32, len(keys))
	r.FindAll(got, keys)
	for k, value := range got {
		want := int32(-1)
		if k < 1000 && k%2 == 0 {
			want = int32(k)
		}
		if value != want {
			t.Fatalf("key %d has %d, want %d", k, value, want)
		}
	}
}
