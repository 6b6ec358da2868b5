package regress

import (
	"bytes"
	"errors"
	"io"
)

// Models, plans, shards and accumulators go through encoding/json as their files.

// MarshalJSON returns the model's file.
func (m Model) MarshalJSON() ([]byte, error) { return marshal(m.Write) }

// UnmarshalJSON is [Read].
func (m *Model) UnmarshalJSON(data []byte) error { return unmarshal(m, data, Read) }

// MarshalJSON returns the plan's file.
func (p Plan) MarshalJSON() ([]byte, error) { return marshal(p.Write) }

// UnmarshalJSON is [ReadPlan].
func (p *Plan) UnmarshalJSON(data []byte) error { return unmarshal(p, data, ReadPlan) }

// MarshalJSON returns the shard's file.
func (s Shard) MarshalJSON() ([]byte, error) { return marshal(s.Write) }

// UnmarshalJSON is [ReadShard].
func (s *Shard) UnmarshalJSON(data []byte) error { return unmarshal(s, data, ReadShard) }

// MarshalJSON returns the sums of the rows so far, from which an accumulator can go on.
func (a Accumulator) MarshalJSON() ([]byte, error) { return marshal(a.write) }

// UnmarshalJSON replaces the accumulator with one that was marshalled.
func (a *Accumulator) UnmarshalJSON(data []byte) error { return unmarshal(a, data, readAccumulator) }

func marshal(write func(io.Writer) error) ([]byte, error) {
	var file bytes.Buffer
	err := write(&file)
	return file.Bytes(), err
}

func unmarshal[T Model | Plan | Shard | Accumulator](dst *T, data []byte, read func(io.Reader) (*T, error)) error {
	if dst == nil {
		return errors.New("cannot unmarshal into a nil pointer")
	}
	if string(data) == "null" { // which by convention changes nothing
		return nil
	}
	value, err := read(bytes.NewReader(data))
	if err == nil {
		*dst = *value
	}
	return err
}
