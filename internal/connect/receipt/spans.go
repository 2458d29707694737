package receipt

import (
	"slices"
	"sort"

	"spectrad/internal/record"
)

// Spans is a set of numbers, as runs in order that do not touch. A span that ends before it begins is empty.
// Changing a set may change its copies.
type Spans []record.Span

// overlapping returns the bounds of the runs that have a number from one to another.
func (s Spans) overlapping(from, to uint64) (first, end int) {
	first = sort.Search(len(s), func(i int) bool { return s[i].To >= from })
	end = sort.Search(len(s), func(i int) bool { return s[i].From > to })
	return first, max(first, end)
}

// Add puts in a span's numbers, which begin at 1 or later.
func (s *Spans) Add(span record.Span) {
	if span.From > span.To {
		return
	}
	first, end := s.overlapping(span.From-1, span.To+1)
	if first < end {
		span.From = min(span.From, (*s)[first].From)
		span.To = max(span.To, (*s)[end-1].To)
	}
	*s = slices.Replace(*s, first, end, span)
}

// Remove takes out a span's numbers.
func (s *Spans) Remove(span record.Span) {
	first, end := s.overlapping(span.From, span.To)
	if span.From > span.To || first == end {
		return
	}
	var left Spans
	if from := (*s)[first].From; from < span.From {
		left = append(left, record.Span{From: from, To: span.From - 1})
	}
	if to := (*s)[end-1].To; to > span.To {
		left = append(left, record.Span{From: span.To + 1, To: to})
	}
	*s = slices.Replace(*s, first, end, left...)
}

// Within returns, as a set of its own, the numbers that lie in a span.
func (s Spans) Within(span record.Span) Spans {
	first, end := s.overlapping(span.From, span.To)
	if span.From > span.To || first == end {
		return nil
	}
	part := slices.Clone(s[first:end])
	part[0].From = max(part[0].From, span.From)
	last := &part[len(part)-1]
	last.To = min(last.To, span.To)
	return part
}

// Count is how many numbers there are.
func (s Spans) Count() (count uint64) {
	for _, span := range s {
		count += span.To - span.From + 1
	}
	return count
}

// MaxSeq is the greatest whole number that every reader of JSON keeps exactly.
const MaxSeq = 1<<53 - 1

// Valid reports whether spans from outside are seqs, and in order.
func (s Spans) Valid() bool {
	var previous uint64
	for _, span := range s {
		if span.From <= previous || span.To < span.From || span.To > MaxSeq {
			return false
		}
		previous = span.To
	}
	return true
}
