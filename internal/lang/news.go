package lang

// The roles that only titles, amounts and qualifiers ask about. Models from before them do not depend on these lists,
// so the lists are no part of the Fingerprint.
const (
	Office    Role = 1 << (63 - iota) // The head of a public or corporate title.
	Trade                             // The head of an occupation.
	TitlePart                         // May stand before either, whatever the parser takes it for.
	Portfolio                         // May follow an office and "of" or "for".
	Tenure                            // Says when a title is held, and is no part of it.
	General                           // May follow an office: "attorney general".
	For
	Loss
	Gain
	Filer // What a filing calls its author.
	Death
	Leaving // Of a post.

	News = Office | Trade | TitlePart | Portfolio | Tenure | General | For | Loss | Gain | Filer | Death | Leaving
)

var newsWords = []wordClass{
	{Office, `president minister premier chancellor governor mayor senator congressman congresswoman representative mp mep msp mla
		lawmaker legislator councillor councilman councilwoman alderman secretary undersecretary ambassador envoy consul commissioner
		speaker whip leader chair chairman chairwoman chairperson ceo cfo coo cto cio cmo evp svp vp officer director executive chief head boss
		manager treasurer controller comptroller counsel administrator superintendent supervisor coordinator spokesman spokeswoman spokesperson
		judge justice magistrate prosecutor coroner sheriff marshal inspector sergeant constable detective commander general admiral colonel
		lieutenant captain corporal brigadier king queen emperor empress sultan emir monarch prince princess pope archbishop bishop cardinal ayatollah
		rapporteur fellow dean provost rector principal adviser advisor trustee taoiseach ombudsman deputy pm sen. rep. gov. gen. lt. col. sgt. capt.`},
	{Trade, `actor actress singer songwriter musician guitarist drummer bassist pianist rapper composer conductor dancer comedian entertainer performer
		writer author novelist poet playwright screenwriter journalist reporter correspondent columnist editor broadcaster presenter host anchor commentator
		blogger photographer filmmaker producer artist painter sculptor cartoonist designer architect engineer programmer developer scientist researcher
		professor prof. lecturer teacher historian philosopher economist analyst strategist consultant banker trader investor accountant businessman
		businesswoman entrepreneur lawyer attorney solicitor barrister doctor physician surgeon nurse veterinarian dentist psychiatrist pharmacist
		physicist chemist astronomer mathematician oceanographer astronaut cosmonaut pilot farmer chef activist campaigner politician diplomat
		coach footballer cricketer golfer boxer wrestler swimmer cyclist athlete sprinter skier quarterback striker midfielder goalkeeper pitcher
		priest pastor cleric imam rabbi firefighter paramedic curator librarian inventor critic aide philanthropist advocate sportswriter`},
	{TitlePart, `prime vice deputy chief executive financial operating managing senior junior assistant associate acting interim foreign interior
		finance defence defense technical medical legal commercial general attorney first lieutenant major supreme special administrative
		marketing accounting non-executive independent lead presiding`},
	{Portfolio, `staff state defence defense finance health education justice energy transport agriculture trade commerce labour labor
		police operations sales marketing engineering research communications foreign affairs interior parliament treasury`},
	{Tenure, "former ex ex- then then- late onetime longtime veteran outgoing incoming current new"},
	{General, "general"},
	{For, "for"},
	{Loss, "loss lose deficit"},
	{Gain, "profit income earnings earning earn revenue sale sales turnover surplus"},
	{Filer, "company registrant corporation"},
	{Death, "die dead death killing kill murder slay assassinate assassination shoot funeral burial bury mourn obituary survive tribute"},
	{Leaving, "resign resignation quit step retire retirement oust ouster depose sack fire dismiss dismissal remove departure replace succeed defeat"},
}

// Expert ends the names of many trades: "biologist".
const Expert = "logist"
