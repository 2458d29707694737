package evidence

import "crypto/ed25519"

// SignatureWriter keeps the signature of the evidence file that is written to it, for Confirm.
type SignatureWriter struct{ Signature []byte }

func (w *SignatureWriter) Write(p []byte) (int, error) {
	w.Signature = lastBytes(append(w.Signature, lastBytes(p)...))
	return len(p), nil
}

func lastBytes(p []byte) []byte { return p[max(len(p)-ed25519.SignatureSize, 0):] }
