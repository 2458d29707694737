package plc

import (
	"math"
	"time"
)

// next counts from 1 to 65535 and round again.
func next(number uint16) uint16 { return number%math.MaxUint16 + 1 }

// between counts the numbers after one and before another.
func between(from, to uint16) int {
	return (int(to) - int(next(from)) + math.MaxUint16) % math.MaxUint16
}

// setTrigger acts on a change alone, since a PLC may write its outputs in every cycle.
func (p *Port) setTrigger(number uint16) {
	previous := p.trigger
	p.trigger = number
	switch number {
	case 0:
		p.reset = true
		p.owed = 0
		p.answered = 0
		p.answer = Answer{}
		p.lastMissed = 0
		return
	case previous:
		return
	}
	p.countSkipped(previous, number)
	p.triggers++
	// Numbers come round again, and what stood under this one was for another sample.
	if p.lastMissed == number {
		p.lastMissed = 0
	}
	if p.owed == number {
		p.owed = 0
	}
	obstacle := p.obstacle()
	if obstacle == "" || p.answered == number {
		p.answered = 0
		p.answer = Answer{}
	}
	if obstacle != "" {
		p.miss(number, 1, obstacle)
		p.reportUnmeasured(p.samplesBehind(previous, number))
		return
	}
	p.busy = true
	p.sampled = false
	p.owed = number
	product := p.written[productRegister]
	p.inTurn(func() { p.measure(number, product) })
}

func (p *Port) countSkipped(previous, number uint16) {
	skipped := between(previous, number)
	if previous == 0 || skipped == 0 || skipped > longestGap {
		return
	}
	p.triggers += uint64(skipped)
	p.miss(next(previous), skipped, "its number was skipped, as the PLC counts faster than it writes")
	p.reportUnmeasured(skipped)
}

// samplesBehind is how many samples a trigger that is not taken stands for. The
// number that a PLC holds at the station's start may have had its result, or be many further on.
func (p *Port) samplesBehind(previous, number uint16) int {
	last := p.instrument.LastTrigger
	switch {
	case p.reset || previous != 0 || last == 0:
		return 1
	case number == last:
		return 0
	case between(last, number) > longestGap:
		return 1
	}
	return between(last, number) + 1
}

func (p *Port) reportUnmeasured(samples int) {
	if samples > 0 && p.instrument.Missed != nil {
		p.instrument.Missed(samples)
	}
}

func (p *Port) measure(number, product uint16) {
	answer, err := p.instrument.Measure(number, product)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.busy = false
	if err != nil {
		answer = Answer{status: notMeasured}
		p.miss(number, 1, err.Error())
		p.reportUnmeasured(1)
	}
	if p.owed == number {
		p.answered = number
		p.answer = answer
	}
	p.wake()
}

func (p *Port) miss(number uint16, count int, why string) {
	p.missed += uint64(count)
	p.lastMissed = number
	p.whyMissed = why
	p.missedAt = time.Now()
	if time.Since(p.loggedAt) > logEvery {
		p.loggedAt = p.missedAt
		p.instrument.Log.Warn("a trigger was missed", "trigger", number, "problem", why, "missed", p.missed, "of", p.triggers)
	}
}
