package words

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPDate":        "parse http date",
		"get_loan-DTOs, twice": "get loan dtos twice",
		"añadirÜber":           "añadir über",
		"在Loan中加":              "在 loan 中 加",
		"bad\xffbyte":          "bad byte",
	} {
		if got := strings.Join(Split(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestFormsOfOneWordAreAkin(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"loans", "loan"}: true, {"validation", "validator"}: true, {"logging", "logger"}: true, {"auth", "authentication"}: true,
		{"categories", "category"}: true, {"штрафы", "штрафов"}: true, {"car", "card"}: false, {"timeout", "time"}: false, {"loan", "load"}: false,
	} {
		if Akin(Stem(pair[0]), Stem(pair[1])) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}

func TestHoldsWantsTheWholeName(t *testing.T) {
	for text, want := range map[string]bool{"fine(1)": true, "refine fine_x": false, "调用fine函数": true, "finé": false} {
		if Holds(text, "fine") != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestParseVocabulary(t *testing.T) {
	got := ParseVocabulary("# note\n[make]\nadd, set up\nbuild*\n\n[drop]\nremove\n")
	if !slices.Equal(got["make"], []string{"add", "set up", "build*"}) || len(got) != 2 {
		t.Errorf("got %v", got)
	}
}

func TestAFinderMeetsWordsNamesAndLetterPairs(t *testing.T) {
	var lexicon Lexicon
	texts := map[ID]string{
		lexicon.Word("loan"): "loan", lexicon.Word("databas", "db"): "database", lexicon.Name("due_date"): "due_date", lexicon.Word("罚款"): "罚款",
	}
	var got []string
	lexicon.NewFinder().Each("renewLoans(db, dueDate) // 计算罚款, due-date, loathe", func(_ int, found *Identifier) {
		for _, id := range found.Terms {
			got = append(got, texts[id])
		}
	})
	if want := []string{"loan", "database", "due_date", "罚款", "due_date"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStemsAreWithinAText(t *testing.T) {
	wanted := SetOf(Stems("pricing entry"))
	for text, want := range map[string]bool{"src/Prices/Entries.ts": true, "src/pricing/entrance.ts": false, "src/entry.ts": false} {
		if got := wanted.IsWithin(text); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
