package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/digest/duplicate"
)

// Identity is all that is kept of each record.
type Identity struct {
	duplicate.Key
	Number int  `json:"r"`
	ID     Hash `json:"i"`
}

// Hash stands for a record or an id, and is the same on every machine.
type Hash uint64

func hashOf(parts ...string) Hash {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Hash(binary.LittleEndian.Uint64(sum[:]))
}

// in returns the hash of an id within a file.
func (id Hash) in(file string) Hash {
	return hashOf(validUTF8(file), strconv.FormatUint(uint64(id), 16))
}

// at returns the hash of the record that has an id and a place.
func (id Hash) at(file string, number int) Hash { return id.in(file + "\x00" + strconv.Itoa(number)) }

func (r Record) hash() Hash { return hashOf(r.ID).at(r.File, r.Number) }

func identify(rec Record) Identity {
	d := describe(rec)
	key := duplicate.KeyOf(duplicate.Paper{Title: d.Title, DOI: d.DOI, Year: d.Year, Kinds: d.kinds, Text: rec.Text})
	return Identity{Key: key, Number: rec.Number, ID: hashOf(rec.ID)}
}
