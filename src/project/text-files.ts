// Files of no known language. They have no symbols, but their words are searched.

/** Stands for a language in the index. */
export const TEXT = 'text';

/** In bytes. Up to here, a file that is too large to parse is still searched. */
export const LARGEST_TEXT = 32 * 2 ** 20;

const BINARY = new Set(
  `png jpg jpeg gif webp avif heic bmp ico icns tif tiff psd ai sketch pdf doc docx xls xlsx ppt pptx odt ods odp epub
   mp3 mp4 m4a m4v mov avi mkv webm ogg opus wav flac woff woff2 ttf otf eot zip gz tgz bz2 xz zst 7z rar tar jar war
   aar apk ipa dmg iso deb rpm whl egg gem nupkg exe dll so dylib a o obj lib class pyc pyo wasm node bin dat pdb mo db
   sqlite sqlite3 parquet npy npz pkl pt onnx glb blend keystore jks p12 pfx der swp`.split(/\s+/),
);
const WRITTEN_BY_TOOLS = /(\.(lock|lockb|lockfile|sum|resolved|map)|[.-](lock|shrinkwrap)\.\w+|\.min\.\w+)$|^\.git$/;
const PROSE = new Set(
  'md mdx markdown rst adoc asciidoc txt text rdoc pod org tex man rtf po pot xlf xliff strings arb csv tsv svg snap log eml'.split(
    ' ',
  ),
);
const PROSE_NAMES = /^(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(S|LOG)|NEWS|HISTORY|TODO|[\d-]*RELEASE\w*)$/i;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** In lower case, without the dot. Of a name that has none, such as `Makefile` or `.env`, the name. */
export function extensionOf(path: string): string {
  const name = nameOf(path);
  return name.lastIndexOf('.') > 0 ? name.slice(name.lastIndexOf('.') + 1).toLowerCase() : name;
}

/** By its name alone. What only its bytes show to be binary or minified is left out when it is read. */
export function isSearched(path: string): boolean {
  return !BINARY.has(extensionOf(path)) && !WRITTEN_BY_TOOLS.test(nameOf(path));
}

/** Documents, translations and recorded data: nothing in them runs. */
export function isProse(path: string): boolean {
  return (PROSE.has(extensionOf(path)) && nameOf(path) !== 'CMakeLists.txt') || PROSE_NAMES.test(nameOf(path));
}

/** Nothing in these runs either, but code may look a name up by them. */
export function isData(path: string): boolean {
  return /^(json[c5l]?|ndjson|geojson|har|ipynb)$/.test(extensionOf(path));
}
