// Follows the manual: each page's examples run in order, in a folder that looks like a clone.

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { load } from 'js-yaml';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { BIN, bareEnvironment, foreignPng, ROOT, sandbox } from '../cli/sandbox.ts';

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);

const tokensOf = (page) => new MarkdownIt().parse(readFileSync(join(ROOT, page), 'utf8'), {});
const blocksOf = (page) => tokensOf(page).filter(({ type }) => type === 'fence');
const blockOf = (page, start) => blocksOf(page).find(({ content }) => content.startsWith(start)).content;

/** A page's headings, or a source file's lines. */
function anchorsOf(page) {
  if (!page.endsWith('.md'))
    return readFileSync(join(ROOT, page), 'utf8')
      .split('\n')
      .map((_, at) => `L${at + 1}`);
  return tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
}

test('every relative link leads to a file and a heading, and the README to every page', () => {
  const links = [...PAGES, 'CHANGELOG.md'].flatMap((page) =>
    tokensOf(page)
      .flatMap(({ children }) => children ?? [])
      .map((token) => token.attrGet('href') ?? token.attrGet('src'))
      .filter((link) => link && !URL.canParse(link))
      .map((link) => link.split('#'))
      .map(([path, anchor]) => ({ page, file: path ? join(dirname(page), path) : page, anchor })),
  );
  const isBroken = ({ file, anchor }) =>
    !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
  const listed = links.filter(({ page }) => page === 'README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => !listed.includes(page))).toEqual(['README.md']);
});

const TILED_LEVEL = `<map orientation="orthogonal" width="3" height="3" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="atlas" tilewidth="16" tileheight="16">
    <image source="atlas.png"/>
  </tileset>
  <layer name="walls" width="3" height="3"><data encoding="csv">1,14,1,1,0,1,1,1,1</data></layer>
  <layer name="floor" width="3" height="3"><data encoding="csv">0,0,0,0,2,0,0,0,0</data></layer>
  <layer name="Layer 2" width="3" height="3"><data encoding="csv">0,0,0,0,2,0,0,0,0</data></layer>
  <objectgroup name="triggers"><object id="1" name="player" x="24" y="24"><point/></object></objectgroup>
</map>`;

/** Makes the files that the examples take to be the reader's own. */
const READERS_FILES = `
  gridcast render scenes/dungeon.yaml -o before.png
  convert before.png screenshot.bmp
  cp before.png atlas.png
  mkdir -p frames-old frames-new levels maps/textures
  for copy in after.png frames-old frames-new; do cp before.png $copy; done
  cp scenes/minimal.json levels
  for face in north south west east; do convert front.png maps/textures/$face.xpm; done
  mkdir -p art; for name in wall floor barrel glass moss; do cp front.png art/$name.png; done
  cp -r maps/textures textures
  gridcast render maps/level.cub -o - | convert - frame.ppm`;

function readersFolder() {
  const cub = blockOf('docs/importing.md', 'NO ');
  const box = sandbox({
    'package.json': { type: 'module' },
    'tsconfig.json': {
      compilerOptions: { strict: true, module: 'nodenext', skipLibCheck: true, types: ['node'] },
    },
    'poses.csv': blockOf('docs/animation.md', 'name,'),
    'maps/level.cub': cub,
    'bonus.cub': `GUN gun.xpm\n${cub.replace('D0000', 'DP3PB')}`,
    'level.tmx': TILED_LEVEL,
    'hall.yaml': blockOf('docs/looks.md', 'map:'),
    'common.yaml': 'fog: { end: 9 }',
    'level.txt': blockOf('docs/importing.md', '1111'),
    'main.c': blockOf('docs/importing.md', 'int '),
    ...Object.fromEntries(['front', 'left', 'back', 'right'].map((name) => [`${name}.png`, foreignPng()])),
  });
  for (const name of ['scenes', 'snapshots']) cpSync(join(ROOT, name), box.path(name), { recursive: true });
  mkdirSync(box.path('node_modules/.bin'), { recursive: true });
  symlinkSync(BIN, box.path('node_modules/.bin/gridcast'));
  symlinkSync(ROOT, box.path('node_modules/gridcast'));
  for (const name of ['vitest', '@types'])
    symlinkSync(join(ROOT, 'node_modules', name), box.path(`node_modules/${name}`));

  const PATH = [box.path('node_modules/.bin'), join(ROOT, 'node_modules/.bin'), process.env.PATH].join(
    delimiter,
  );
  function shell(script, variables = process.env) {
    const env = { ...variables, PATH, GITHUB_STEP_SUMMARY: 'summary.md' };
    const options = { cwd: box.path('.'), env, maxBuffer: 1 << 26 };
    const { status, stdout, stderr } = spawnSync('bash', ['-euo', 'pipefail', '-c', script], options);
    expect.soft(status, `${script}\n${stdout.subarray(-2000)}${stderr}`).toBe(0);
  }
  shell(READERS_FILES);
  return { ...box, shell };
}

/** A snippet is given the map and the player that it lacks. */
function completeScene(snippet) {
  const { map, player, extends: base } = load(snippet);
  if (base === 'hall.yaml') return snippet;
  const room = map ? '' : 'map: { maze: { width: 9, height: 7, loops: 1, rooms: 20 } }\n';
  return `${room}${!map || map.maze || player ? '' : 'player: { x: 1.5, y: 1.5 }\n'}${snippet}`;
}

const FOLLOW = {
  sh: (box, text) => box.shell(text),
  yaml(box, text) {
    // review.test.ts runs this job, which needs a repository.
    if (text.includes('git worktree')) return;
    const ciStep = /npx (gridcast .*)/.exec(text);
    if (ciStep) return box.shell(ciStep[1]);
    box.write('snippet.yaml', completeScene(text));
    box.shell('gridcast render snippet.yaml');
  },
  ts(box, text) {
    const isTest = text.includes("'vitest'");
    box.write(isTest ? 'example.test.ts' : 'example.ts', text);
    // The reader's own run writes the goldens, and then their CI passes with them.
    if (isTest) box.shell('tsc --noEmit; vitest run; CI=true vitest run', bareEnvironment());
    else box.shell('tsc --noEmit; tsx example.ts');
  },
  python(box, text) {
    box.write('example.py', text);
    const other = /cv2|pycocotools/.test(text) ? 'python-vision' : '/usr/bin/python3';
    box.shell(`${/^import .*\btorch\b/m.test(text) ? 'python-torch' : other} example.py`);
  },
};

/** farms.test.ts runs the blocks under "Many machines", since they need a scheduler's variables. */
function isRecipe(tokens, at) {
  const heading = tokens.findLastIndex(
    ({ type, tag }, index) => index < at && type === 'heading_open' && tag === 'h2',
  );
  return tokens[heading + 1].content === 'Many machines';
}

/** Leaves out those recipes, and the blocks that set up, test or measure the checkout itself. */
function examplesOf(page) {
  return tokensOf(page).filter(
    ({ type, info, content }, at, tokens) =>
      type === 'fence' && info in FOLLOW && !/^npm /m.test(content) && !isRecipe(tokens, at),
  );
}

// test/guide follows guide.md, and code.md shows parts of the source.
const MANUAL = PAGES.filter((page) => !/guide|code/.test(page) && examplesOf(page).length > 0);

test.each(MANUAL)('the examples of %s run', (page) => {
  const box = readersFolder();
  for (const { info, content } of examplesOf(page)) FOLLOW[info](box, content);
});
