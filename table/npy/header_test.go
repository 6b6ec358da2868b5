package npy_test

import (
	"encoding/binary"
	"testing"

	"github.com/regress/regress/internal/read/tabletest"
)

// withHeader returns a file of version 1 that holds the bytes 1 and 2.
func withHeader(text string) []byte {
	return append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(text))), text+"\x01\x02"...)
}

func TestHeadersOfOtherWriters(t *testing.T) {
	for header, want := range map[string]string{
		`{'shape': (2,), 'fortran_order': False, 'descr': '|u1'}`:                      "V1 | 1 | 2",
		`{"fortran_order":False,"descr":"|u1","shape":(1,2)}`:                          "V1,V2 | 1,2",
		"{'descr': [('gr\xf6\xdfe', '|u1')], 'fortran_order': False, 'shape': (2,), }": "größe | 1 | 2",
		`{'shape': (2,), 'descr': '|u1'}`:                                              "!damaged",
	} {
		tabletest.Expect(t, tabletest.Bytes(withHeader(header)), want)
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(`{'descr': [('a', '|u1'), ('b', '|S1')], 'fortran_order': False, 'shape': (1,), }`)
	f.Fuzz(func(t *testing.T, header string) { tabletest.Survive(t, tabletest.Bytes(withHeader(header))) })
}
