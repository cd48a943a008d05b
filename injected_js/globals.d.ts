// What the proxy passes to the bundle: see addon/maskproxy/masking/injection/bundle.py and guard.py.

interface MaskSettings {
  selector: string;
  label: string;
  attributes: string[];
  follow_links: boolean;
  restore: boolean;
  paths: string;
}

interface PageSettings {
  origin: string;
  site: string;
  embedders: string;
  masks: MaskSettings[];
  placeholders: string[];
  source: string;
  notes: string[];
  markups?: string[];
  namesInside?: string[];
  skeletons: string[];
  scripts: string[];
  // Each with its name, its stand-in and its data.
  attributeData: [string, string, string][];
  policyName: string;
  tools: ShimSettings | null;
  // How the comments start that divide a streamed page.
  seam: string;
  // Only where each text needs a reason to be shown.
  isJudged?: boolean;
  isStrict?: boolean;
  isPublication?: boolean;
  marks?: string[];
}

declare const PACKED: string;
declare const VOCABULARY: {
  reservedPath: string;
  markers: string;
  keptAttributes: [string, string][];
  wordless: string;
  patternAttribute: string;
  patternDirective: string;
  repeaters: string;
  timeWords: string;
  signs: string;
  textInputs: string;
  metadata: MaskSettings[];
  copies: {
    shortestText: number;
    shortestRun: number;
    unspaced: string;
    levels: number;
    servedChars: number;
    uses: [string, string][];
    loadsCode: string;
    loaded: string;
    ownLinks: string;
    cssWords: string;
    plainAnchor: string;
    notableName: string;
    ofARecord: string;
    headings: string;
    markup: string;
    sentenceWords: number;
    plainWord: string;
    readByTheBrowser: string;
    unworded: string;
    worded: string;
  };
  style: string;
  frameScript: string;
  toolsFile: string;
  toolsHash: string;
  workerEnding: string;
  linksPerRegion: number;
  strictStyle: string;
  judgedAttributes: string[];
  strictMasks: MaskSettings[];
};

type Realm = Window & typeof globalThis;
type RegionKind = "markup" | "text" | "value" | "site-link" | "author-link";
// See addon/maskproxy/masking/copies/notes.py and live.py.
type Note = {
  texts?: string[];
  aliases?: [string, string, boolean?][];
  kept?: string[];
  served?: string;
};
type Verdict = string | true | null;
