"""What may stay on a page, as data. The guard is given the same lists, so both layers agree.

Each regular expression is written to mean the same in Python and in JavaScript.
"""

from maskproxy.rules.plan import Mask

RESERVED_PATH = "/.maskproxy/"
LINK_PATH = RESERVED_PATH + "link/"

OWNER_MARKERS = (
    '[data-untrusted]:not([data-untrusted="false"]), '
    '[data-untrusted-element]:not([data-trusted="true"])'
)
DEFAULT_LABEL = "content"

_ANY = r"[\s\S]*"
_NUMBER_OR_FLAG = r"|true|false|[-+]?[\d.,: ]{1,24}(?:px|em|%)?"
_OPAQUE_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{24,64}"
WORDLESS = f"{_NUMBER_OR_FLAG}|{_OPAQUE_ID}"
_ADDRESS = r"(?:/(?!/)|#|\.)[^\s\"'<>]*"
_WORDLESS_STYLE = (
    r"(?:[-\s\d.,;%()/!]|#[0-9a-f]{3,8}(?![0-9a-f])|(?<![^;\s])[a-z][a-z-]{1,23}\s*:"
    r"|(?:px|r?em|v[wh]|fr|rgba?|hsla?|translate(?:[xy]|3d)?|calc|none|auto|block|flex|grid|inline"
    r"|hidden|visible|absolute|relative|fixed|pointer|pre|wrap|nowrap|solid|bold|center|left|right"
    r"|important)(?![a-z])){0,400}"
)
# Code whose strings, if it has any, are only numbers or addresses.
_WORDLESS_CODE = r"(?:[^\"'`/]|'(?:\d*|[/#][^\s']*)'|\"(?:\d*|[/#][^\s\"]*)\"){0,400}"
# How Alpine, Vue, AngularJS and Knockout are told what to put in an element.
DIRECTIVES = (
    r"[xv]-(?:text|html|for|if|else|else-if|show|model|cloak|ref)|(?:[xv]-bind)?:[\w.-]+|data-bind"
    "|(?:data-)?ng-(?:bind|bind-html|repeat|if|show|hide|class|click|model|cloak)"
)

# Scripts keep redrawing times, such as "5 minutes ago". The judge shows these wherever they are,
# so the guard doesn't ask it. Tests check that the two agree.
TIME_WORDS = (
    "january february march april may june july august september october november december jan feb "
    "mar apr jun jul aug sep oct nov dec monday tuesday wednesday thursday friday saturday sunday "
    "mon tue wed thu fri sat sun second seconds minute minutes hour hours day days week weeks "
    "month months year years ago am pm utc gmt kb mb s ms"
)

# The same goes for these signs, which scripts put between things and on buttons.
SIGNS = "\u00b7\u2022\u00d7\u2026\u2013\u2014\u22ee\u2039\u203a\u00ab\u00bb\u2190\u2192\u2713"

# The attributes that a pattern for later content may have: names, and in a repeated row directives.
_NAMING = "class|slot|part|role|type|data-untrusted|data-tag-name|data-field|data-slot"
PATTERN_ATTRIBUTE = rf'(?:{_NAMING})="[\w -]*"|[\w-]+=""'
PATTERN_DIRECTIVE = rf'(?:{DIRECTIVES}|@[\w.-]+|[xv]-on:[\w.-]+)="[^"]*"'
REPEATERS = "[x-for], [v-for], [ng-repeat], [data-ng-repeat], [data-bind*=foreach]"

# Input types that would blank a placeholder, or refuse to submit it.
CHECKED_INPUTS = "email|url|number|range|color|date|time|datetime-local|month|week"

# A region's own element is the template's, and keeps what layout and scripts need. The first
# pattern that matches an attribute's name says which values may stay.
KEPT_ATTRIBUTES = (
    (
        "class|id|slot|part|is|role|type|for|form|lang|dir|hidden|tabindex|contenteditable"
        "|disabled|readonly|required|checked|selected|multiple|open|target|rel|method|enctype"
        "|input|toolbar|sandbox|autocomplete|align|valign|scope|itemprop|itemscope|itemtype|property|popover"
        "|viewbox|transform|fill|text-anchor|font-size|aria-(?:labelledby|describedby|controls)"
        "|data-test-?id|data-(?:un)?trusted(?:-element)?|data-(?:bs-)?toggle|data-controller"
        "|(?:data-)?hx-(?:swap|swap-oob|trigger|target|select|ext|indicator)",
        _ANY,
    ),
    ("data-tag-name", "[a-z0-9_-]{1,32}"),
    ("data-maskproxy-type", CHECKED_INPUTS),
    ("min|max|step", r"[-\d.:TWe]{0,32}|any"),
    ("wrap|inputmode|enterkeyhint|autocapitalize|autocorrect|translate", "[a-z]{0,10}"),
    ("style", _WORDLESS_STYLE),
    ("data-action", rf"{_ADDRESS}|(?:\s*[\w.:@-]*>?[\w-]+#\w+)(?:\s+[\w.:@-]*>?[\w-]+#\w+)*"),
    ("(?:[xv]-bind)?:class|(?:data-)?ng-class", _ANY),
    (f"on[a-z]+|@.+|(?:[xv]-on|hx-on):.+|{DIRECTIVES}", _WORDLESS_CODE),
    (
        "(?:form)?action|(?:data-)?hx-(?:get|post|put|patch|delete|push-url)"
        "|data-(?:.*-)?(?:url|href|link|target|modal)",
        f"{_ADDRESS}|{WORDLESS}",
    ),
    ("title|alt|label|placeholder|content|aria-(?:label|description|valuetext)|src.*|pattern", ""),
    (".*", WORDLESS),
)

FIELDS = ("input", "textarea", "select", "button")
# Input types whose value can hold a placeholder. A browser treats an unknown type as text.
TEXT_INPUTS = "|text|search|tel|password|hidden|checkbox|radio|submit|button|reset|file|image"
# Elements that show something other than their children.
MEDIA = ("img", "image", "video", "audio", "canvas", "object", "embed", "svg", "iframe", "frame")

# Where sites describe a page, and so repeat its user text.
_DESCRIPTIVE_NAMES = ", ".join(
    f'[{key}{test}"{name}" i]'
    for key in ("name", "property")
    for test, names in (
        ("^=", ("og:", "twitter:", "article:", "profile:", "dc", "citation_", "parsely-")),
        ("*=", ("description", "title", "keywords", "author")),
        ("=", ("subject", "abstract", "summary")),
    )
    for name in names
)
_DESCRIPTIVE = f"meta:is({_DESCRIPTIVE_NAMES}), head meta[itemprop]"
METADATA = (
    Mask("title:not(svg title)", "title"),
    Mask(_DESCRIPTIVE, "metadata", attributes=("content",)),
    Mask('link[title]:not([rel~="stylesheet" i])', "metadata", attributes=("title",)),
)

SPOKEN_ATTRIBUTES = (
    "title|alt|label|placeholder|summary|abbr|download"
    "|aria-(?:label|description|placeholder|valuetext|roledescription|braillelabel)"
)
CODE_STRING = "|".join(rf"{mark}(?:\\[\s\S]|[^{mark}\\])*(?:{mark}|$)" for mark in "\"'`")
BUTTON_TYPES = ("submit", "button", "reset")

# Comments that Knockout, Blazor and Lit read.
DIRECTIVE_COMMENT = r"\s*(?:ko |Blazor:|\?lit)"

# Put after a worker's script, which it leaves strict or not. Data comes only once that has run.
WORKER_ENDING = (
    "\n;for(const name in console)console[name].call&&(console[name]=()=>{});"
    'self.addEventListener?.("unhandledrejection",(event)=>event.preventDefault());'
)

PLACEHOLDER_STYLE = (
    "@layer maskproxy{"
    "[data-masked]{background:#80808024!important;border-radius:4px;outline:1px dashed #80808099;"
    "outline-offset:-1px;overflow-wrap:break-word;list-style-image:none!important;"
    "-webkit-box-decoration-break:clone}"
    ":is(span,a,b,strong,em,time,cite)[data-masked]{padding-inline:.25em}"
    ":is(div,p,section,article,blockquote,li,dd,h1,h2,h3,h4,h5,h6)[data-masked]{padding:.15em .4em}"
    "img[data-masked]{content:linear-gradient(#80808040,#80808040)!important;"
    "min-width:1em;min-height:1em}"
    ":is(canvas,video,object,embed)[data-masked]{filter:contrast(0) opacity(.3)!important}"
    ":is([data-masked],[data-maskproxy-empty])::before,"
    ":is([data-masked],[data-maskproxy-empty])::after,"
    ":is([data-masked],[data-maskproxy-empty])::marker,"
    ":is([data-masked],[data-maskproxy-empty]) ::before,"
    ":is([data-masked],[data-maskproxy-empty]) ::after{content:none!important}"
    "[data-masked] :not(tbody,tr,td,th,text,option,input,textarea,select,button,a[href],"
    "[data-maskproxy-editor],[data-maskproxy-editor] *,:has([data-maskproxy-editor]))"
    "{display:contents!important}"
    "[data-masked] :is(img,video,audio,canvas,svg,object,embed,iframe,details,dialog)"
    ":not([data-maskproxy-editor] *)"
    "{display:none!important}"
    "[data-maskproxy-editor] :is(img,video,audio,canvas,svg,object,embed,iframe)"
    "{visibility:hidden!important}"
    f'[data-masked] a[href*="{LINK_PATH}"]::after'
    '{content:"\\a0\\2197" / ""!important}'
    "}"
)
