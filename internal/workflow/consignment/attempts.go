package consignment

import (
	"slices"

	"spectrad/internal/record"
)

// pieceToReplace is the measurement that a further spot adds to. Its piece may have been renamed since.
func pieceToReplace(c *Consignment, storeID string, seq uint64) (*Piece, error) {
	piece := find(c, Amendment{Store: storeID, Seq: seq})
	if piece == nil || piece.Withdrawn || piece.Advice == Outdated {
		return nil, record.Problemf(record.NoSpotAsked, "result %d no longer counts in the consignment %q: measure the piece afresh", seq, c.ID)
	}
	return piece, nil
}

// ReplacedBy is the number of the result that pooled a measurement with a further spot, or zero.
func (c Consignment) ReplacedBy(earlier Piece) uint64 {
	i := slices.IndexFunc(c.Pieces, func(p Piece) bool {
		return p.Result.Replaces == earlier.Result.Seq && p.Result.Store == earlier.Result.Store && !p.Withdrawn
	})
	if i < 0 {
		return 0
	}
	return c.Pieces[i].Result.Seq
}

// Attempts counts the times that a piece was measured afresh to an answer, withdrawn or not. A model's error rates are those
// of one attempt with its further spots. What the station itself had repeated does not count.
func (c Consignment) Attempts(piece Piece) (n int) {
	for i := range c.Pieces {
		p := &c.Pieces[i]
		if p.ID == piece.ID && p.Result.Replaces == 0 && precedence(p) > 0 {
			n++
		}
	}
	return n
}

// Remeasured counts the pieces in the tally that had several attempts.
func (c Consignment) Remeasured() (n int) {
	for _, piece := range c.Pieces {
		if !piece.Withdrawn && !piece.Retaken && c.Attempts(piece) > 1 {
			n++
		}
	}
	return n
}
