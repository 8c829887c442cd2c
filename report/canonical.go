package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// The seal covers the canonical form of a receipt's JSON, not a Go type, so
// that a receipt outlives changes to checks.Result. This form must never change.

// maxDepth is far beyond the nesting of any receipt.
const maxDepth = 64

// errRepeatedKey is for JSON that two readers could understand differently.
var errRepeatedKey = errors.New("a key stands twice")

// marshalCanonical gives the canonical form of a Go value's JSON.
func marshalCanonical(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var parsed any
	if err := decoder.Decode(&parsed); err != nil {
		return nil, err
	}
	return appendCanonical(make([]byte, 0, len(data)), parsed), nil
}

// parseObject reads one JSON object from outside, in which no key may repeat.
// Numbers keep their spelling.
func parseObject(data []byte) (map[string]any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	value, err := parseValue(decoder, 0)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty or cut short")
	}
	if err != nil {
		return nil, err
	}
	object, ok := value.(map[string]any)
	if _, err := decoder.Token(); !ok || !errors.Is(err, io.EOF) {
		return nil, errors.New("it is not one JSON object")
	}
	return object, nil
}

func parseValue(decoder *json.Decoder, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errors.New("it is nested too deeply")
	}
	token, err := decoder.Token()
	switch token {
	case json.Delim('['):
		return parseElements(decoder, depth+1)
	case json.Delim('{'):
		return parseMembers(decoder, depth+1)
	}
	return token, err
}

func parseElements(decoder *json.Decoder, depth int) ([]any, error) {
	var list []any
	for decoder.More() {
		value, err := parseValue(decoder, depth)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	_, err := decoder.Token()
	return list, err
}

func parseMembers(decoder *json.Decoder, depth int) (map[string]any, error) {
	object := map[string]any{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		if _, repeated := object[key]; repeated {
			return nil, fmt.Errorf("%w: %q", errRepeatedKey, key)
		}
		if object[key], err = parseValue(decoder, depth); err != nil {
			return nil, err
		}
	}
	_, err := decoder.Token()
	return object, err
}

// appendCanonical spells a parsed value with sorted keys, no blanks and the
// fewest escapes. For what a receipt holds, that is the form of RFC 8785.
func appendCanonical(out []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(append(appendString(out, key), ':'), value[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, element := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(out, element)
		}
		return append(out, ']')
	case string:
		return appendString(out, value)
	case nil:
		return append(out, "null"...)
	}
	return fmt.Append(out, value)
}

func appendString(out []byte, text string) []byte {
	const special, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	out = append(out, '"')
	for _, c := range []byte(text) {
		switch i := strings.IndexByte(special, c); {
		case i >= 0:
			out = append(out, '\\', letters[i])
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}
