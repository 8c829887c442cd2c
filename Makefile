.PHONY: build test lint dist clean

build:
	go build -o checkpoint ./cmd/checkpoint

test:
	go test ./...

lint:
	golangci-lint run ./...

# This machine's release archive and its checksum.
DIST = dist
dist:
	bash scripts/dist.sh "$(DIST)"

clean:
	rm -rf checkpoint dist
