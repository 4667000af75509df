package amount

const metre = "m"

// units gives each one's Wikidata item, the signs that stand before a number, and the names that follow one.
var units = []struct{ unit, item, signs, names string }{
	{"USD", "Q4917", "$ US$ U.S.$", "dollars,dollar,US dollars,U.S. dollars"},
	{"EUR", "Q4916", "€", "euros,euro"},
	{"GBP", "Q25224", "£ GB£", "pounds,pounds sterling"},
	{"JPY", "Q8146", "¥ JP¥", "yen"},
	{"CNY", "Q39099", "RMB CN¥", "yuan,renminbi"},
	{"INR", "Q80524", "₹ Rs Rs.", "rupees"},
	{"CHF", "Q25344", "SFr", "Swiss francs"},
	{"CAD", "Q1104069", "C$ CA$", "Canadian dollars"},
	{"AUD", "Q259502", "A$ AU$", "Australian dollars"},
	{"NZD", "Q1472704", "NZ$", "New Zealand dollars"},
	{"HKD", "Q31015", "HK$", "Hong Kong dollars"},
	{"SGD", "Q190951", "S$", "Singapore dollars"},
	{"BRL", "Q173117", "R$", "reais"},
	{"KRW", "Q202040", "₩", "won"},
	{"RUB", "Q41044", "₽", "roubles,rubles"},
	{"SEK", "Q122922", "SKr", "Swedish kronor,kronor,Swedish crowns"},
	{"NOK", "Q132643", "NKr", "Norwegian kroner,Norwegian crowns"},
	{"DKK", "Q25417", "DKr", "Danish kroner,Danish crowns"},
	{"ZAR", "Q181907", "", "rand"},
	{Percent, "Q11229", "", "%,percent,per cent,pct"},
	{metre, "Q11573", "", "metres,meters,metre,meter"},
	{"cm", "Q174728", "", "cm,centimetres,centimeters"},
	{"km", "Q828224", "", "km,kilometres,kilometers,kilometre,kilometer"},
	{"ft", "Q3710", "", "ft,feet,foot"},
	{"mi", "Q253276", "", "mi,miles,mile"},
	{"m2", "Q25343", "", "m2,m²,square metres,square meters"},
	{"km2", "Q712226", "", "km2,km²,sq km,square km,square kilometres,square kilometers"},
	{"ft2", "Q857027", "", "sq ft,square feet"},
	{"mi2", "Q232291", "", "sq mi,square miles"},
	{"ha", "Q35852", "", "ha,hectares"},
	{"acre", "Q81292", "", "acres,acre"},
	{"kg", "Q11570", "", "kg,kilograms"},
	{"t", "Q191118", "", "tonnes"},
}

// powers are those of ten.
var powers = map[string]int{
	"thousand": 3, "k": 3, "lakh": 5, "million": 6, "mln": 6, "mn": 6, "m": 6, "crore": 7,
	"billion": 9, "bln": 9, "bn": 9, "b": 9, "trillion": 12, "trn": 12, "tn": 12,
}
