package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	thrift "github.com/parquet-go/parquet-go/format"

	"github.com/salient/salient/internal/format"
)

// node is a field of a schema. Parquet stores only the leaves, each value with two levels (Melnik et al., "Dremel"):
// its definition level says how many of the optional or repeated fields above it are there, and its repetition
// level says which repeated field it is a new element of. The library's own assembly into maps loses the order of
// fields and the meaning of dates and decimals, which a record's meta should keep.
type node struct {
	name               string
	optional, repeated bool
	definition         int // the level from which this field is there
	repetition         int // the level at which this field repeats
	leaves             int
	children           []*node
	logical            any // *thrift.DateType and the like, or nil
	unwrapped          bool
}

func newNode(name string, field parquet.Node, definition, repetition int) *node {
	n := &node{name: name, definition: definition, repetition: repetition}
	n.optional = field.Optional()
	n.repeated = field.Repeated()
	if n.optional || n.repeated {
		n.definition++
	}
	if n.repeated {
		n.repetition++
	}
	if logical := field.Type().LogicalType(); logical != nil {
		n.logical = logical.Value
	}
	if field.Leaf() {
		n.leaves = 1
	}
	for _, f := range field.Fields() {
		child := newNode(f.Name(), f, n.definition, n.repetition)
		n.children = append(n.children, child)
		n.leaves += child.leaves
	}
	// A list is a group around a repeated group around the element. A map is the same around a key and a value.
	if len(n.children) == 1 && n.children[0].repeated && name != "" {
		_, isList := n.logical.(*thrift.ListType)
		_, isMap := n.logical.(*thrift.MapType)
		n.unwrapped = isList || isMap
		n.children[0].unwrapped = isList && len(n.children[0].children) == 1
	}
	return n
}

// record returns a row as a JSON object. Of a row of our own results it leaves out what jsonl would.
func (n *node) record(row parquet.Row) []byte {
	values := make([][]parquet.Value, n.leaves)
	row.Range(func(column int, v []parquet.Value) bool {
		values[column] = v
		return true
	})
	fields := n.fields(values)
	has := func(name string) bool { return fields.Index(name) >= 0 }
	if has("error") && (has("words") || has("summary") || has("keywords") && has("meta")) {
		failed := fields[fields.Index("error")].Value[0] == '"'
		fields = slices.DeleteFunc(fields, func(f format.Field) bool {
			return string(f.Value) == "null" || failed && string(f.Value) == "[]"
		})
	}
	return fields.JSON()
}

func (n *node) fields(values [][]parquet.Value) format.Meta {
	fields := make(format.Meta, len(n.children))
	for i, child := range n.children {
		fields[i] = format.Field{Name: child.name, Value: child.json(values[:child.leaves])}
		values = values[child.leaves:]
	}
	return fields
}

// json assembles the field from the values of each of its leaves.
func (n *node) json(values [][]parquet.Value) []byte {
	absent := len(values) == 0 || values[0][0].DefinitionLevel() < n.definition
	switch {
	case absent && n.repeated:
		return []byte("[]")
	case absent:
		return []byte("null")
	case !n.repeated:
		return n.element(values)
	}
	var elements [][]byte
	rest, first := slices.Clone(values), make([][]parquet.Value, len(values))
	for len(rest[0]) > 0 {
		for i, leaf := range rest {
			end := 1
			for end < len(leaf) && leaf[end].RepetitionLevel() > n.repetition {
				end++
			}
			first[i], rest[i] = leaf[:end], leaf[end:]
		}
		elements = append(elements, n.element(first))
	}
	return slices.Concat([]byte("["), bytes.Join(elements, []byte(",")), []byte("]"))
}

func (n *node) element(values [][]parquet.Value) []byte {
	switch {
	case n.unwrapped:
		return n.children[0].json(values)
	case len(n.children) > 0:
		return n.fields(values).JSON()
	}
	return format.Marshal(n.scalar(values[0][0]))
}

func (n *node) scalar(v parquet.Value) any {
	switch t := n.logical.(type) {
	case *thrift.DateType:
		return time.Unix(int64(v.Int32())*secondsPerDay, 0).UTC().Format(time.DateOnly)
	case *thrift.TimestampType:
		return timestamp(instant(v.Int64(), t.Unit), t.IsAdjustedToUTC)
	case *thrift.TimeType:
		return instant(v.Int64(), t.Unit).Format("15:04:05.999999999")
	case *thrift.DecimalType:
		return decimal(v, int(t.Scale))
	case *thrift.UUIDType:
		b := v.ByteArray()
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	case *thrift.Float16Type:
		return number(float16(binary.LittleEndian.Uint16(v.ByteArray())), 32)
	case *thrift.IntType:
		if !t.IsSigned && v.Kind() == parquet.Int32 {
			return v.Uint32()
		} else if !t.IsSigned {
			return v.Uint64()
		}
	case *thrift.JsonType:
		if json.Valid(v.ByteArray()) {
			return json.RawMessage(v.ByteArray())
		}
	}
	switch v.Kind() {
	case parquet.Boolean:
		return v.Boolean()
	case parquet.Int32:
		return v.Int32()
	case parquet.Int64:
		return v.Int64()
	case parquet.Int96: // Spark's timestamps: nanoseconds, then the Julian day
		const julian1970 = 2440588
		w := v.Int96()
		return timestamp(time.Unix((int64(w[2])-julian1970)*secondsPerDay, int64(w[1])<<32|int64(w[0])).UTC(), false)
	case parquet.Float:
		return number(float64(v.Float()), 32)
	case parquet.Double:
		return number(v.Double(), 64)
	}
	if _, isString := n.logical.(*thrift.StringType); isString || utf8.Valid(v.ByteArray()) {
		return string(v.ByteArray())
	}
	return v.ByteArray() // as base64
}

const secondsPerDay = 24 * 60 * 60

func instant(count int64, unit thrift.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *thrift.MilliSeconds:
		return time.UnixMilli(count).UTC()
	case *thrift.MicroSeconds:
		return time.UnixMicro(count).UTC()
	}
	return time.Unix(0, count).UTC()
}

func timestamp(t time.Time, utc bool) string {
	if utc {
		return t.Format(time.RFC3339Nano)
	}
	return t.Format("2006-01-02T15:04:05.999999999")
}

func decimal(v parquet.Value, scale int) json.Number {
	const maxScale = 100 // more than any writer's
	scale = min(max(scale, 0), maxScale)
	units := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		units.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		units.SetInt64(v.Int64())
	default: // big-endian two's complement
		b := v.ByteArray()
		units.SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 {
			units.Sub(units, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	one := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return json.Number(new(big.Rat).SetFrac(units, one).FloatString(scale))
}

// float16 converts a float of 16 bits: a sign, five of exponent and ten of fraction.
func float16(bits uint16) float64 {
	sign := 1 - 2*float64(bits>>15)
	exponent := int(bits >> 10 & 0x1f)
	fraction := float64(bits & 0x3ff)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 0x1f:
		return math.NaN() // or infinite
	}
	return sign * math.Ldexp(1<<10+fraction, exponent-25)
}

// number is null for what JSON has no number for.
func number(f float64, bits int) any {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil
	}
	return json.Number(strconv.FormatFloat(f, 'g', -1, bits))
}
