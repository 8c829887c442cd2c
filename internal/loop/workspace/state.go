package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Version is the version of the formats that the loop stores.
const Version = 1

// ErrDamaged means that stored state is not what Checkpoint wrote.
var ErrDamaged = errors.New("is damaged")

// Versioned is embedded in everything that is stored.
type Versioned struct {
	Version int `json:"version"`
}

func (v *Versioned) header() *Versioned { return v }

// State is a pointer to a struct that embeds Versioned.
type State interface{ header() *Versioned }

// Decode reads stored state, and refuses that of a later Checkpoint.
func Decode(name string, data []byte, into State) error {
	var header Versioned
	err := json.Unmarshal(data, &header)
	if err == nil && header.Version > Version {
		return fmt.Errorf("%s has format version %d and this Checkpoint reads up to %d; upgrade Checkpoint", name, header.Version, Version)
	}
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s %w (%w); mend it or delete it", name, ErrDamaged, err)
	}
	return nil
}

// Encode writes state with the present version.
func Encode(state State) ([]byte, error) {
	state.header().Version = Version
	data, err := json.MarshalIndent(state, "", "  ")
	return append(data, '\n'), err
}

// Load reads a state file. If there is none, into stays as it is.
func (w *Workspace) Load(name string, into State) error {
	data, err := w.Read(name)
	if data == nil || err != nil {
		return err
	}
	return Decode(name, data, into)
}

// Save writes a state file.
func (w *Workspace) Save(name string, state State) error {
	data, err := Encode(state)
	if err != nil {
		return err
	}
	return w.Write(name, data)
}
