// The page as one document, with its script and style inside. An exported one holds the level too.

import { readFileSync } from 'node:fs';
import { hashSource } from '../../compare/reports/markup.ts';
import { builtFile } from '../../io/built-files.ts';
import { TEXEL_BYTES } from './contents.ts';
import type { Pack } from './pack.ts';

/** The level goes between `opening` and `closing`. */
function pageTemplate(connectsTo: "'self'" | "'none'"): { policy: string; opening: string; closing: string } {
  const [style, script, body] = (['view.css', 'view.js', 'view.html'] as const).map((name) =>
    readFileSync(builtFile(name), 'utf8'),
  );
  const policy = [
    "default-src 'none'",
    `connect-src ${connectsTo}`,
    'img-src data:',
    `style-src ${hashSource(style)}`,
    `script-src ${hashSource(script)} 'wasm-unsafe-eval'`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const opening = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gridcast view</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
${body}`;
  return { policy, opening, closing: `<script>${script}</script>\n</body>\n</html>\n` };
}

export function servedPage(challenge: string): { html: string; policy: string } {
  const { policy, opening, closing } = pageTemplate("'self'");
  return {
    html: `${opening}<div id="level" data-challenge="${challenge}" hidden></div>\n${closing}`,
    policy,
  };
}

/** In pieces, since the textures together may be longer than a string can be. */
export async function exportedPage({ manifest, blobs }: Pack): Promise<Iterable<string>> {
  const { zlibSync } = await import('fflate');
  const { opening, closing } = pageTemplate("'none'");
  function* pieces(): Generator<string> {
    yield `${opening}<div id="level" data-manifest="${manifest}" hidden>\n`;
    for (const [name, bytes] of blobs) {
      const text = Buffer.from(zlibSync(differencesOf(bytes))).toString('base64');
      yield `<script type="text/plain" id="blob-${name}">${text}</script>\n`;
    }
    yield `</div>\n${closing}`;
  }
  return pieces();
}

/** PNG's Sub filter. Real PNGs cannot be used, because browsers round the colours of translucent texels. */
function differencesOf(bytes: Uint8Array): Uint8Array {
  const differences = new Uint8Array(bytes);
  for (let at = TEXEL_BYTES; at < bytes.length; at++) differences[at] -= bytes[at - TEXEL_BYTES];
  return differences;
}
