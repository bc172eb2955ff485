package caption

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseTime reads "1:02:03.456". The hours and the fraction may be missing, and the point may be a comma, or a
// colon after hours.
func ParseTime(s string) (time.Duration, bool) {
	clock, fraction, _ := strings.Cut(strings.Replace(strings.TrimSpace(s), ",", ".", 1), ".")
	fields := strings.SplitN(clock, ":", 5)
	if len(fields) == 4 && fraction == "" {
		fields, fraction = fields[:3], fields[3]
	}
	if len(fields) < 2 || len(fields) > 3 || strings.Trim(fraction, "0123456789") != "" {
		return 0, false
	}
	var t time.Duration
	for _, field := range fields {
		n, err := strconv.ParseUint(field, 10, 16)
		if err != nil {
			return 0, false
		}
		t = 60*t + time.Duration(n)*time.Second
	}
	milliseconds, _ := strconv.Atoi((fraction + "000")[:3]) // digits only, by the check above
	return t + time.Duration(milliseconds)*time.Millisecond, true
}

// ParseTiming reads "START --> END", which settings may follow.
func ParseTiming(line string) (start, end time.Duration, ok bool) {
	from, to, found := strings.Cut(line, "-->")
	if !found {
		return 0, 0, false
	}
	to = strings.TrimSpace(to)
	if i := strings.IndexAny(to, " \t"); i >= 0 {
		to = to[:i]
	}
	start, startOK := ParseTime(from)
	end, endOK := ParseTime(to)
	return start, end, startOK && endOK
}

// Timing returns "00:00:01.000 --> 00:00:02.500" with the given decimal point.
func (c Cue) Timing(point string) string {
	clock := func(t time.Duration) string {
		ms := t.Round(time.Millisecond).Milliseconds()
		return fmt.Sprintf("%02d:%02d:%02d%s%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, point, ms%1000)
	}
	return clock(c.Start) + " --> " + clock(c.End)
}
