package report_test

import (
	"io"
	"testing"
)

func BenchmarkFormatsOf500Tasks(b *testing.B) {
	result := largeResult(500)
	for format, write := range formats {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := write(io.Discard, result); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
