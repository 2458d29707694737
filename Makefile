VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
export CGO_ENABLED := 0

.PHONY: build demo test lint lint-console clean

build:
	go build -ldflags '-X main.version=$(VERSION)' -o bin/spectrad ./cmd/spectrad

demo: build
	bin/spectrad demo

# The end-to-end tests build the binary themselves, unseen by Go's test cache.
test:
	RAPID_SEED=1 RAPID_NOFAILFILE=true go test -count=1 -timeout 12m ./...

lint:
	go vet ./...
	golangci-lint run

# Only this needs Node.js.
lint-console:
	cd internal/console && npm ci --no-audit --no-fund --ignore-scripts && npm run lint

clean:
	rm -rf bin
