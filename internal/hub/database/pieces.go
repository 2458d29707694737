package database

import (
	"database/sql"
	"encoding/base64"
	"errors"
)

// A file lies in pieces, so that neither a hub nor its database holds a whole one in memory to pass it on.

func (t *transaction) addPiece(file string, offset int, data []byte) error {
	return t.exec(`INSERT INTO pieces (file, first_byte, end_byte, data) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		file, offset, offset+len(data), base64.StdEncoding.EncodeToString(data))
}

func (t *transaction) fileSize(file string) (size int, err error) {
	err = t.row(`SELECT end_byte FROM pieces WHERE file = $1 ORDER BY first_byte DESC LIMIT 1`, []any{file}, &size)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return size, err
}

// piece returns up to so many bytes from an offset, and none beyond the file's end.
func (t *transaction) piece(file string, offset, most int) ([]byte, error) {
	var first int
	var encoded string
	err := t.row(`SELECT first_byte, data FROM pieces WHERE file = $1 AND first_byte <= $2 ORDER BY first_byte DESC LIMIT 1`,
		[]any{file, offset}, &first, &encoded)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	data = data[min(offset-first, len(data)):]
	return data[:min(most, len(data))], err
}

// wholeFile leaves it to the caller to check the digest.
func (t *transaction) wholeFile(file string) (whole []byte, err error) {
	var encoded []byte
	err = t.each(`SELECT data FROM pieces WHERE file = $1 ORDER BY first_byte`, []any{file}, []any{&encoded}, func() {
		whole, _ = base64.StdEncoding.AppendDecode(whole, encoded)
	})
	return whole, err
}

func (t *transaction) deleteFile(file string) error {
	return t.exec(`DELETE FROM pieces WHERE file = $1`, file)
}
