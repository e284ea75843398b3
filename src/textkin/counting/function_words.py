"""English function words. The general stop lists for English also hold nouns such as world and home."""

ENGLISH = """
    a an the this that these those each every either neither some any no all both few many much more most
    other another such own same
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    thou thee thy thine thyself ye
    who whom whose which what when where why how whether
    be am is are was were been being have has had having do does did doing
    can cannot could may might must shall should will would ought
    hast hath doth dost shalt wilt
    about above across after against along among around at before behind below beneath beside between
    beyond by down during for from in into of off on onto out over since through throughout till to toward
    towards under until unto up upon with within without
    and but or nor so yet if then than because although though unless while as
    not also again ever here there just only too very thus however therefore
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll
    it's it'll they're they've they'd they'll that's there's here's what's who's let's
    isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't
    can't couldn't mustn't shan't shouldn't won't wouldn't
"""

# Common in any post, whatever it is about.
ENGLISH_FILLERS = """
    one two three first last next new now today still even well back way ways thing things something anything lot
    get gets got getting go goes going went make makes made making take takes took see seen say says said
    know think want need use used using like really actually always never often much little good better best
    let put come came look find found time times day days post read
"""
