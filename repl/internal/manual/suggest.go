package manual

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

const maxSuggestions = 6

// backgroundTopics are the pages about weir itself: how it is built, and how fast it is.
// Someone who asks about a word more likely wants a page on using it.
var backgroundTopics = []string{"architecture", "performance"}

// A suggestion is a query to offer, and how well it fits.
type suggestion struct {
	query        string
	score        int
	isBackground bool // it leads only to sections of backgroundTopics
}

// Suggest gives what to ask for instead of a name that has no answer: names
// spelled like it, and then sections that speak of it. The sections of
// backgroundTopics come after all the rest.
func (m *Manual) Suggest(query string) []string {
	query = strings.ToLower(strings.Trim(bareName(query), "\"'`:"))
	if strings.TrimFunc(query, isSeparator) == "" {
		return nil
	}
	var names, background []string
	for _, s := range slices.Concat(m.spelledLike(member(query)), m.mentioning(terms(query))) {
		if s.isBackground {
			background = append(background, s.query)
		} else {
			names = append(names, s.query)
		}
	}
	names = distinct(append(names, background...))
	return names[:min(len(names), maxSuggestions)]
}

// spelledLike gives the names that are a typo or two from query, and then those that contain it.
func (m *Manual) spelledLike(query string) (found []suggestion) {
	const shortest = 3 // anything shorter is like too many
	typos := min(len(query)/shortest, 2)
	for _, name := range m.Names() {
		if name != member(name) || len(query) > len(name)+typos {
			continue
		}
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(lower, query)
		if distance == 2 && sameLetters(lower, query) { // two letters are swapped
			distance = 1
		}
		var score int
		switch {
		case distance <= typos:
			score = 2 + typos - distance
		case len(query) >= shortest && strings.Contains(lower, query):
			score = 1
		default:
			continue
		}
		// A word that is like a page's own name asks for that page, whichever it is.
		comesFirst := func(s *Section) bool { return s.isPage() || !s.isBackground() }
		isBackground := !slices.ContainsFunc(m.Find(name), comesFirst)
		found = append(found, suggestion{query: name, score: score, isBackground: isBackground})
	}
	return bestFirst(found)
}

func (s *Section) isBackground() bool { return slices.Contains(backgroundTopics, s.topic) }

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

// mentioning names the sections that have a word starting with each of wanted.
func (m *Manual) mentioning(wanted []string) (found []suggestion) {
	for _, s := range m.sections {
		if s.topic == helpTopic { // it has every synonym, and examples of misses
			continue
		}
		score := s.mentions(wanted[0])
		for _, term := range wanted[1:] {
			if score > 0 {
				score = min(score, s.mentions(term))
			}
		}
		if score > 0 {
			found = append(found, suggestion{query: m.address(s), score: score, isBackground: s.isBackground()})
		}
	}
	return bestFirst(found)
}

// mentions weighs the words that start with term: most in the title, least in an example.
func (s *Section) mentions(term string) int {
	count := func(text string) int {
		return len(slices.DeleteFunc(terms(text), func(word string) bool { return !strings.HasPrefix(word, term) }))
	}
	score := 8*count(s.title) + min(count(s.Examples()), 1)
	for _, b := range s.blocks {
		if b.kind != dialogue && b.kind != listing {
			score += 2 * count(plain(strings.Join(b.lines, " ")))
		}
	}
	return score
}

// address is the shortest query that finds s and nothing from other pages.
func (m *Manual) address(s *Section) string {
	name := s.names()[0]
	isOnOtherPage := func(other *Section) bool { return other.topic != s.topic }
	if s.isPage() || !slices.ContainsFunc(m.Find(name), isOnOtherPage) {
		return name
	}
	return s.topic + " " + name
}

func terms(text string) []string { return strings.FieldsFunc(strings.ToLower(text), isSeparator) }

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func bestFirst(suggestions []suggestion) []suggestion {
	slices.SortFunc(suggestions, func(a, b suggestion) int {
		return cmp.Or(b.score-a.score, cmp.Compare(a.query, b.query))
	})
	return suggestions
}
