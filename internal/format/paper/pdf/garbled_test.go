package pdf

import (
	"strings"
	"testing"

	"github.com/salient/salient/internal/format/paper/pdf/layout"
)

func TestIsGarbled(t *testing.T) {
	for line, want := range map[string]bool{
		"Thin films of ZnO were grown at 300 K (Fig. 2).":                false,
		"Tenké vrstvy byly připraveny při nízké teplotě.":                false,
		"Các màng mỏng được chế tạo ở nhiệt độ thấp.":                    false,
		"Плёнки ZnO выращены при низкой температуре.":                    false,
		"1.25 ± 0.02 (3.1%) −0.44 17/20":                                 false,
		"Methods ................................................... 12": false,
		"Wkh ilopv zhuh jurzq rq vlolfrq":                                true,
		"Ïë¸íêè âûðàùåíû ïðè íèçêîé òåìïåðàòóðå":                         true,
		`!"#$ %&'() *+, -$&/0 1#2 "%(&!`:                                 true,
		"T\uf068\uf065 fi\uf06c\uf06ds were gr\ufffdwn":                  true,
	} {
		var words []layout.Word
		for word := range strings.FieldsSeq(strings.Repeat(line+" ", 10)) {
			words = append(words, layout.Word{Text: word})
		}
		if isGarbled(words) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}
