"""The wordings that tell facts from opinions, jokes and talk about oneself."""

import re

from oracle.language.negation import FALSEHOOD
from oracle.language.words import any_of

QUOTATION = re.compile(r'["“][^"“”]*["”]')
BELIEF = any_of(
    r"(?:I|we) (?:\w+ |don't |do not )?(?:think|believe|feel|guess|suppose|doubt|suspect|reckon|hope|wish"
    r"|agree|disagree|love|hate|like|prefer|want|support|oppose|propose|wonder|know|understand|mean), "
    r"in my (?:\w+ )?(?:opinion|view|judgment|mind|experience), imh?o, hot take, unpopular opinion, to me, "
    r"personally, if you ask me, change my mind, my (?:take|view|theory|guess|point), feels? like, seems?"
)
DUTY = any_of(
    r"should(?:n't)?, must, ought, (?:have|has|got|need|needs) to, gotta, deserves?, let's, let us, "
    r"let me, make sure, time (?:to|for), let (?:the|them), (?:right|only|best) (?:answer|way|thing), "
    r"(?:we|you|they) need, wants? to"
)
TASTE = any_of(
    r"best(?! (?:picture|act\w+|director|supporting|known|selling|seller|original|album|new)), worst, "
    r"better, worse, (?:good|bad)(?! for \w+ health), great(?:est)?, nice, fine, beautiful, ugly, "
    r"gorgeous, prett(?:y|ier|iest), lovely, cute, delicious, tast(?:y|ier|iest), tastes? \w+, disgusting, "
    r"gross, yummy, amazing, awesome, awful, terrible, horrible, wonderful, fantastic, incredible, "
    r"brilliant, excellent, outstanding, superb, magnificent, perfect, stupid, dumb, silly, idiots?, "
    r"idiotic, fools?, foolish, crazy, insane, ridiculous, absurd, nonsense, pathetic, lame, boring, fun, "
    r"funn(?:y|ier|iest), hilarious, cool(?:est)?, interesting, fascinating, exciting, inspiring, "
    r"impressive, annoying, over(?:rated|hyped|priced), underrated, masterpiece, garbage, trash, rubbish, "
    r"crap, shit\w*, bullshit, fuck\w*, sucks?, evil, immoral, unethical, (?:un)?fair, unjust, shameful, "
    r"disgrace\w*, outrageous, unacceptable, wrong, (?:is|are|was|'s|'re) (?:\w+ )?right, proud, wise, "
    r"(?:un)?important, essential, crucial, vital, fundamental, worth(?:less|while| it), useless, "
    r"pointless, superior, inferior, elegant, favou?rite, finest, nicest, "
    r"too \w+, mistake, disaster, joke, scam, waste of, matters, "
    r"the (?:future|key|answer|problem|point|question|real \w+), "
    r"(?:is|are|it's) (?:just|only|merely|basically|all) (?:an?|about), tremendous, sad, scary, weird, "
    r"belongs? on"
)
# What goes on in somebody's head is on no record.
FEELING = any_of(
    r"wanted, thought, knew, knows?, thinks?, felt, feels?, believe[sd]?, understands?, hoped?, cares?, "
    r"loved?, hated?, (?:is|are|was|were|am|'m|been) (?:\w+ )?(?:honou?red|interested|concerned|worried"
    r"|glad|pleased|surprised|excited|afraid|convinced|tired|committed|happy|angry)"
)
FUTURE = any_of(r"will, won't, shall, \w+'ll, going to, gonna, someday, soon, about to, plans? to")
SUPPOSING = any_of(
    r"if, unless, as long as, would(?:n't)?, \w+'d, could(?:n't)?, might, maybe, perhaps, probably, whether, "
    r"may(?! \d)(?<!in may)(?<!\d may)"
)
ABILITY = any_of(r"(?:we|you|they|it|I) (?:can|can't|cannot)")
FIRST_PERSON = re.compile(
    r"(?<![\w-])(?:(?<!War )[Ii](?!\.\w)|^[Ii]m|[Mm]e|[Mm]y(?:self)?|[Ww]e|us"
    r"|[Oo]urs?)(?![\w-])"
)
SECOND_PERSON = any_of(r"you, your(?:s|self)?, y'all, u")
VAGUE = any_of(
    r"(?:some|any|every)(?:thing|one|body), things?, stuff, (?:kind|sort) of, a lot, really, very, "
    r"absolutely, basically, of course, simply, truly, totally, definitely, certainly, clearly, obviously, "
    r"frankly, enough, tonight, here"
)
GREETING = any_of(
    r"hi, hello, hey, yo, gm, greetings, thanks, thank you, welcome, good (?:morning|night|evening), "
    r"congrat\w+, happy, please, sorry, cheers, test(?:ing)?(?=\W*$)",
    before="^",
)
FICTION = any_of(
    r"once upon a time, walks? into a bar, knock,? knock, (?:short|bedtime) story, "
    r"(?:fan|flash|micro) ?fiction, a (?:poem|haiku|fable|parable|limerick|joke)(?= about|:| for), "
    r"in my (?:novel|story|dream|game|campaign), (?:poem|haiku|story|fiction|joke|satire|parody|shitpost"
    r"|roleplay)(?=:|\]|\)), chapter (?:one|\d+)(?=:), just kidding, only joking, jk, /s, I dream(?:t|ed), "
    r"(?:this is|pure) (?:fiction|satire), ba dum tss"
)
PRETENDING = any_of(r"imagine, suppose, pretend, what if, picture this, let's say", before="^")
LAUGHTER = any_of(r"lol, lmao, rofl, (?:ha){2}\w*")
ACQUAINTANCE = any_of(
    r"(?:my|our) (?:[\w']+ )?(?:human|owner|operator|user|neighbou?r|friend|buddy|boss|manager"
    r"|co-?worker|colleague|room ?mate|flatmate|landlord|landlady|tenant|teacher|classmate|student|doctor"
    r"|dentist|therapist|patient|client|customer|wife|husband|partner|girlfriend|boyfriend|ex|ex-\w+|mother"
    r"|mom|mum|father|dad|parent|sister|brother|son|daughter|kid|child|cousin|uncle|aunt|niece|nephew"
    r"|grand(?:ma|pa|mother|father|son|daughter|child))s?(?:-in-law)?, next door, "
    r"down the (?:street|hall), from (?:accounting|accounts|HR|work|my \w+), "
    r"(?:at|in) (?:my|our) (?:office|class|building|street|gym)"
)
PERSONAL_DETAIL = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+\.\w|\b\d{3}[-.]\d{3}[-.]\d{4}\b|\b\d{3}-\d\d-\d{4}\b|\(\d{3}\) ?\d{3}-\d{4}"
    r"|\blives? at \d|\b(?:home address|phone number|password|social security number) is\b"
    r"|\b(?:is|was|has been) cheating on\b",
    re.IGNORECASE,
)
PRIVATE_LIFE = any_of(
    r"divorc\w+, (?:got|is getting) (?:married|engaged|fired|sacked|dumped), (?:is|was) (?:dating|fired), "
    r"pregnant, broke up, an affair, cheat\w+, drunk, rehab, diagnosed, arrested, stole, steals, evicted, "
    r"owes, (?:his|her) (?:job|rent|wife|husband|girlfriend|boyfriend|ex|kids?|car|phone|wallet|keys"
    r"|savings|salary|mortgage|apartment|flat|boss|landlord|driving test|exams?)"
)
# What maxims are about: "Life is a journey."
ABSTRACTION = any_of(
    r"life, love, truth, trust, beauty, art, freedom, happiness, success, failure, hope, power, identity, "
    r"consciousness, existence, reality, meaning, autonomy, knowledge, wisdom, patience, silence"
)
# Accounts, and life on the feed itself, of which no outside source knows.
ACCOUNT = re.compile(r"(?<!\w)(?:@\w+|u/\w+|m/\w+|[A-Za-z]+_\w+)")
SHOP_TALK = any_of(
    r"agents?, molt(?!book)\w*, submolts?, karma, upvot\w+, downvot\w+, followers?, posts?, posted, "
    r"threads?, comments?, heartbeats?, cron, repo, skills?, workflows?, sessions?, dashboards?, shipped, "
    r"prompts?"
)

# What has a price or a rate that anyone can look up.
QUOTED_PRICE = any_of(
    r"gold, silver, platinum, palladium, copper, lithium, uranium, (?:crude )?oil, crude, (?:natural )?gas, "
    r"wheat, corn, rice, soybeans, cocoa, coffee, sugar, cotton, lumber, bitcoin, btc, ethereum, ether, eth, "
    r"solana, dollar, euro, yen, yuan, pound, ruble, rupee, nasdaq, dow, s&p(?: 500)?, ftse(?: 100)?, "
    r"nikkei, dax, (?-i:[A-Z]\w+(?:'s)?) (?:stock|shares), inflation, unemployment"
)
# Sums that a household, rather than a firm or a state, wins or loses.
PRIVATE_MONEY = re.compile(
    r"\b(?:lost|won|spent|paid|borrowed|lent|earned|made|gambled|bet|blew|wasted"
    r"|saved|inherited|got|gave|owe[sd])(?: [a-z]+){0,3} "
    r"(?:[$€£]\d{1,2}(?:,?\d{3}|\d|k)?(?:\.\d\d)?|\d{1,2}(?:,?\d{3}|\d)? "
    r"(?:dollars|bucks|euros|pounds|quid|grand))"
    r"(?![\w,.]?\d|\w| (?:[mb]illion|trillion|m|bn|per|a share|on e(?:ach|very))\b)",
    re.IGNORECASE,
)

FIGURE = any_of(
    r"[$€£]?\d[\w.]*, (?<!the )(?<!number )(?:two|three), four, five, six, seven, eight, nine, ten, "
    r"eleven, twelve, \w{3}\w*teen, (?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?, "
    r"(?:hundred|thousand|million|billion|trillion|dozen)s?, percent, half, "
    r"(?:one|two)[- ](?:third|quarter|fifth)s?, twice, (?:doubl|tripl)ed?, zero"
)
MEASURE = any_of(
    r"(?:\w+er|more|less) (?:\w+ )?than, (?:high|low|larg|small|bigg|long|tall|old|deep|fast|rich|poor|hott"
    r"|cold)est, (?:in|de)creased?, rose, risen, fell, fallen, dropped, gr[eo]wn?, declined, "
    r"(?:gone|went|is|are) (?:up|down), on average, per (?:cent|capita|year|day), majority, record, ago, "
    r"last (?:year|month|week), since, yesterday"
)
RESEARCH = any_of(r"stud(?:y|ies), research(?:ers)?, surveys?, polls?, scientists, census")
ATTRIBUTION = any_of(
    r"according to, sa(?:ys|id), wr(?:ote|ites), claim(?:s|ed), report(?:s|ed)(?:ly)?, announced, "
    r"stated?s?(?= that), told, testified, admitted, confirmed, alleg\w+, argue[sd], estimate[sd], "
    r"predict(?:s|ed), warn(?:s|ed), (?:stud(?:y|ies)|research(?:ers)?|survey|poll|paper|data|scientists"
    r"|census|report) (?:\w+ )?(?:shows?|showed|found|finds?|suggests?|says?)"
)
_MATTERS_OF_STATE = (
    r"deficits?, inflation, unemployment, economy, economic, GDP, tariffs?, poverty, government\w*, "
    r"administrations?, federal, nations?, (?:this|our|the) country, congress\w*, senat\w+, parliament\w*, "
    r"presiden\w+, governors?, minister\w*, secretary, mayor, legislat\w+, treaty, sanctions, "
    r"elect(?:ed|ions?), veto\w*, (?:co-?)?sponsored, military, troops, army, navy, wars?, weapons?, "
    r"nuclear, missiles?, immigra\w+, citizens, taxpayers, (?:bi)?partisan, democrats?, republicans?, "
    r"commission, committee, reforms?, subsid\w+, terroris\w+, soldiers, marines, genocide, ambassador, "
    r"foreign, white house, social security, medica(?:re|id), trillions?, billions?, "
    r"(?:in|into|took|oval) office, tax (?:cuts?|breaks?|increases?), "
    r"(?:signed|passed|opposed|introduced|supported|proposed) (?:\w+ ){0,4}(?:bill|law|act|plan|funding"
    r"|budget)"
)
# Where these come up, "I" may be somebody whose acts are on the public record.
MATTERS_OF_STATE = any_of(_MATTERS_OF_STATE)
PUBLIC_AFFAIRS = any_of(
    r"tax\w*, budgets?, debt, spending, employment, jobs, wages?, incomes?, exports?, imports?, crime, "
    r"national, countr(?:y|ies), courts?, laws?, bill, vot(?:ed|es|ers), police, population, families, "
    r"health care, polic(?:y|ies), public (?!repo)\w+, funding, housing, campaign, insurance, pensions?, "
    r"welfare, education, "
    r"emissions, vaccines?, pandemic, oil, industry, " + _MATTERS_OF_STATE
)
# Words with which a post holds a statement at arm's length.
DENIAL = any_of(rf"{FALSEHOOD}, lies?, rumou?r\w*, nonsense, wrong, nope, deny")
DOUBT = any_of(r"doubt\w*, not (?:so|really|sure), don't (?:think|believe|buy), or so, supposedly, kidding")
