package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// ReadAll reads until the other end closes. More than limit bytes are an error.
func (s *Stream) ReadAll(ctx context.Context, limit int) ([]byte, error) {
	var all []byte
	for len(all) <= limit {
		err := s.fill(ctx)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, err
		}
		all = append(all, s.unread...)
		s.unread = nil
	}
	return nil, fmt.Errorf("it is longer than %d bytes", limit)
}

// ReadFile reads a file that an instrument's software has named. It is a wire like any other,
// so a capture holds it, and a share that hangs does not outlast the context.
func ReadFile(ctx context.Context, path string, limit int) ([]byte, error) {
	stream, err := openStream(ctx, "file "+path, func() (io.ReadWriteCloser, error) { return pipeFrom(path), nil })
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	data, err := stream.ReadAll(ctx, limit)
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return nil, failure.Err
	}
	return data, err
}

// pipeFrom touches the disk only in a goroutine of its own.
func pipeFrom(path string) io.ReadWriteCloser {
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(copyFile(writer, path)) }()
	return struct {
		io.ReadCloser
		io.Writer
	}{reader, io.Discard}
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
