// The viewer in Chromium, which must be on PATH: a frame, a save, and the size of an exported level.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { loadScene, render } from '../src/api/index.ts';
import { launchChromium } from '../test/outside/browser.ts';
import {
  gridcast,
  inScratchFolder,
  LAUNCHER,
  median,
  type Row,
  race,
  ratio,
  timed,
  timeInto,
  type Workload,
} from './measure.ts';

const CRYPT = join(import.meta.dirname, '../scenes/crypt.yaml');
const ROUNDS = 9;
const ANGLES = Array.from({ length: 12 }, (_, index) => index * 30);
/** Time for the page to redraw its map, so that it takes nothing from the next contender. */
const PAUSE_MS = 200;

async function inViewer(scene: string, measure: (page: Page) => Promise<Row>): Promise<Row> {
  const browser = await launchChromium();
  const server = spawn(process.execPath, [LAUNCHER, 'view', scene, '--no-open']);
  try {
    const [address] = await once(server.stdout, 'data');
    const page = await browser.newPage();
    await page.goto(String(address).trim());
    await page.waitForSelector('#picture[aria-busy=false]');
    return await measure(page);
  } finally {
    server.kill();
    await browser.close();
  }
}

/** Both sides draw whole frames into a buffer that they keep. The page also hands each to its canvas. */
async function frame(file: string, page: Page): Promise<Row> {
  const scene = await loadScene(file);
  const into = render(scene);
  const { x, y } = scene.player;
  async function inPage(): Promise<number> {
    const times: number[] = [];
    for (const angle of ANGLES) {
      const time = await page.evaluate(async (pose) => {
        // What the browser does to show the last frame is not to be counted in this one.
        await new Promise((shown) => requestAnimationFrame(() => setTimeout(shown, 60)));
        location.hash = `pose=${pose}`;
        await new Promise((drawn) => addEventListener('hashchange', drawn, { once: true }));
        return Number(document.getElementById('picture')?.dataset.milliseconds);
      }, [x, y, angle + 1].join());
      times.push(time);
    }
    await sleep(PAUSE_MS);
    return median(times);
  }
  async function inNode(): Promise<number> {
    const times: number[] = [];
    for (const angle of ANGLES)
      times.push(await timed(() => render(scene, { pose: { angle: angle + 1 }, into })));
    return median(times);
  }
  const [ours, theirs] = await race(ROUNDS, inPage, inNode);
  return ratio("a frame in the page ÷ the API's in Node", ours, theirs, 'ms', { atMost: 1.5 });
}

/** Each save changes the ambient light, so that all light is baked again. */
async function save(file: string, page: Page): Promise<Row> {
  const text = readFileSync(file, 'utf8');
  let edits = 0;
  async function untilDrawn(): Promise<number> {
    const watcher = await page.evaluateHandle(() => ({
      drawnAt: new Promise<number>((resolve) => {
        const observer = new MutationObserver(() => resolve(Date.now()));
        observer.observe(document.getElementById('picture') as Node, {
          attributeFilter: ['data-milliseconds'],
        });
      }),
    }));
    const savedAt = Date.now();
    writeFileSync(file, text.replace(/^ambient: .*/m, `ambient: "#2430${10 + ++edits}"`));
    const drawnAt = await watcher.evaluate(({ drawnAt }) => drawnAt);
    await sleep(PAUSE_MS);
    return drawnAt - savedAt;
  }
  const [ours, theirs] = await race(ROUNDS, untilDrawn, () =>
    timeInto((folder) => ['render', file, '-o', folder]),
  );
  return ratio('from saving the crypt to its new picture ÷ gridcast render', ours, theirs, 'ms', {
    atMost: 1,
  });
}

export async function* view({ scene }: Workload): AsyncGenerator<Row> {
  yield await inViewer(scene, (page) => frame(scene, page));
  yield* await inScratchFolder(async (folder) => {
    const [copy, exported] = [join(folder, 'crypt.yaml'), join(folder, 'crypt.html')];
    writeFileSync(copy, readFileSync(CRYPT));
    gridcast(['view', copy, '-o', exported]);
    const { size } = statSync(exported);
    return [
      await inViewer(copy, (page) => save(copy, page)),
      { what: 'the exported crypt, in MB', value: size / 1e6, detail: `${size} bytes`, atMost: 2 },
    ];
  });
}
