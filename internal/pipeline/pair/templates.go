package pair

// template is a kind of feature. Its number is part of each feature's hash, so new ones go at the end.
type template uint32

const (
	typesAndOrder template = iota + 1
	mentionForms
	wholePath
	typedPath
	pathShape
	pathLength
	pathWord
	typedPathWord
	pathEdge
	pathPair
	pathCluster
	pathModifier
	subjectEdge
	subjectHead
	objectEdge
	objectHead
	objectHeadCluster
	objectGrandparent
	objectVerb
	between
	typedBetween
	wordBetween
	pairBetween
	distance
	mentionsBetween
	beforeSubject
	afterSubject
	beforeObject
	afterObject
	nearObject
	sentenceNumber
	sentenceVerb
	sentenceSubject
	nestedAt
	subjectType
	subjectWord
	subjectCluster
	subjectNoun
	subjectNounCluster
	openingWord
	pageNoun
	titleWord
	objectType
	objectName
	objectWord
	objectCluster
	objectNoun
	objectCount
	dateRank
	textOnly
	linkPrior
	linkSource
	linkRank
	linkCoherence
	linkedDegree
	entityID
	entityClass
	entityProperty
	entityUse
	wordStem
	stemBetween
	pathConjunct
	sideModifier
	pagePlace
	entityAndName
	entityAndNoun
	entityAndPlace
	sentenceOnly
	clauseSubject
	cueWord
	cueAndPreposition
	cueCluster
	beforeName
	afterName
	firstNamed
	subjectCount
	nestedAfter
	nestedBefore
	termHead
	termEnding
	termLength
	termProminence
	termCloses
	termCount
	termRivals
	anyBefore
	anyAfter
	anyGovernor
	sentencesApart
	denied
	sentencePlace
	sharedSentences
	bothProminent
	bothClose
	subjectGovernor
	nearWord
	termKin
	termWord
	bothCounted
	titleGap
	titleAndPlace
	titleAndTypes
	titleAndName
	amountUnit
	beforeAmount
	afterAmount
	measureWord
	measureSubject
	rivalFirms
	titleRivals
	measure
	measureKind
)

var templateNames = [...]string{
	titleGap: "where the title stands", titleAndPlace: "title, and where the other side stands", titleAndTypes: "title, with types", titleAndName: "title, and the other side",
	rivalFirms: "other firms and places in the sentence", titleRivals: "names between the title and each side",
	measure: "the amount is of", measureKind: "kind of gain or loss",
	amountUnit: "unit and size of Y", beforeAmount: "before the amount", afterAmount: "after the amount", measureWord: "earlier than the amount", measureSubject: "the amount is said of",
	typesAndOrder: "types", mentionForms: "mentions", wholePath: "path", typedPath: "path with types", pathShape: "shape of the path",
	pathLength: "length of the path", pathWord: "on the path", typedPathWord: "on the path, with types", pathEdge: "step of the path",
	pathPair: "two steps of the path", pathCluster: "on the path", pathModifier: "phrase on the path",
	subjectEdge: "role of X", subjectHead: "X depends on", objectEdge: "role of Y", objectHead: "Y depends on",
	objectHeadCluster: "Y depends on", objectGrandparent: "above Y", objectVerb: "verb above Y",
	between: "between X and Y", typedBetween: "between X and Y, with types", wordBetween: "word between", pairBetween: "words between",
	distance: "distance", mentionsBetween: "mentions between", beforeSubject: "before X", afterSubject: "after X",
	beforeObject: "before Y", afterObject: "after Y", nearObject: "near Y", sentenceNumber: "place in the page",
	sentenceVerb: "main verb", sentenceSubject: "subject of the sentence", nestedAt: "place inside the longer name",
	subjectType: "type of X", subjectWord: "word of X", subjectCluster: "word of X", subjectNoun: "X is a", subjectNounCluster: "X is a",
	openingWord: "in the opening sentence", pageNoun: "in the page", titleWord: "in the title",
	objectType: "type of Y", objectName: "name of Y", objectWord: "word of Y", objectCluster: "word of Y", objectNoun: "Y is a",
	objectCount: "mentions of Y", dateRank: "earlier and later dates in the sentence", textOnly: "no entity for Y",
	linkPrior: "how often this name is a neighbour", linkSource: "kind of name", linkRank: "rank among namesakes",
	linkCoherence: "ties to the page's other entities", linkedDegree: "statements about Y", entityID: "Y is",
	entityClass: "class of Y", entityProperty: "Y has", entityUse: "Y is often a",
	wordStem: "on the path", stemBetween: "word between", pathConjunct: "listed with a word on the path", sideModifier: "modifies X (0) or Y (1)",
	pagePlace: "the page names", entityAndName: "Y, and its name here", entityAndNoun: "Y, and what X is", entityAndPlace: "Y, and a place on the page",
	sentenceOnly: "the sentence alone", clauseSubject: "the clause of Y is about",
	cueWord: "nearest words before X (0) or Y (1)", cueAndPreposition: "nearest phrase before X (0) or Y (1)", cueCluster: "nearest phrase before X (0) or Y (1)",
	beforeName: "before the name of X (0) or Y (1)", afterName: "after the name of X (0) or Y (1)", firstNamed: "where X (0) or Y (1) is named",
	subjectCount: "mentions of X", nestedAfter: "in the longer name, after", nestedBefore: "in the longer name, before",
	termHead:        "head of X (0) or Y (1)",
	termEnding:      "ending of X (0) or Y (1)",
	termLength:      "words of X (0) or Y (1)",
	termProminence:  "X (0) or Y (1) is in the first sentence; its rank by mentions",
	termCloses:      "X (0) or Y (1) is in the last sentences",
	termCount:       "mentions of X (0) or Y (1)",
	termRivals:      "others of the class of X (0) or Y (1)",
	anyBefore:       "before some mention of X (0) or Y (1)",
	anyAfter:        "after some mention of X (0) or Y (1)",
	anyGovernor:     "some mention of X (0) or Y (1) depends on",
	sentencesApart:  "sentences apart",
	denied:          "denied or hedged",
	sentencePlace:   "first (0), middle (1) or last (2) sentence",
	sharedSentences: "sentences with both",
	bothProminent:   "prominence of X and Y",
	bothClose:       "X and Y in the last sentences",
	subjectGovernor: "X depends on",
	nearWord:        "near Y",
	termKin:         "other terms that end as X (0) or Y (1) does", termWord: "word of X (0) or Y (1)", bothCounted: "mentions of X and Y",
}
