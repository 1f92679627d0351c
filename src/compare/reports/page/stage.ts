// Shows one failure's images. No others are decoded.

import { type Cluster, findClusters } from './clusters.ts';
import { element, elements } from './dom.ts';
import { markClusters } from './marks.ts';
import { pictureId, SIDES, type Side } from './names.ts';
import { layOut, setPictureSize } from './zoom.ts';

const BLINK_MS = 500;
const ARRIVAL_POLL_MS = 50;
const NEEDS: Record<string, Side[]> = {
  sides: [],
  single: [],
  slider: ['expected', 'actual'],
  blink: ['expected', 'actual'],
  diff: ['diff'],
};

const stage = element('#stage');
const notice = element('#notice');
const modeButtons = elements<HTMLButtonElement>('#modes [value]');

let wanted: HTMLElement | undefined;
let sides: Side[] = [];
/** Remembered even while a failure lacks the images for it. If no failure has two images, the default is a single one. */
let chosenMode = document.querySelector('article[data-sides*="expected actual"]') ? 'sides' : 'single';
let blinker: number | undefined;

export async function showPictures(finding: HTMLElement): Promise<void> {
  wanted = finding;
  const needed = SIDES.filter((side) => finding.dataset.sides?.includes(side));
  const blocks = (): (HTMLElement | null)[] =>
    needed.map((side) => document.getElementById(pictureId(finding.id, side)));

  stage.ariaBusy = 'true';
  // A block is whole once the parser has gone past it.
  while (document.readyState === 'loading' && !blocks().every((block) => block?.nextSibling)) {
    notice.textContent = 'Loading…';
    await new Promise((resolve) => setTimeout(resolve, ARRIVAL_POLL_MS));
    if (wanted !== finding) return;
  }
  const images = blocks().map((block, index) => {
    const image = element(`#${needed[index]} img`).cloneNode() as HTMLImageElement;
    image.src = `data:image/png;base64,${block?.textContent ?? ''}`;
    return image;
  });
  const loaded = await Promise.all(images.map(load));
  if (wanted !== finding) return;

  const whole = loaded.every(Boolean);
  notice.textContent = whole
    ? (finding.dataset.notice ?? '')
    : 'These images are damaged, or too large for this browser.';
  sides = whole ? needed : [];
  present(images);
  markClusters(clustersOf(finding));
  stage.ariaBusy = 'false';
}

export function chooseMode(mode: string): void {
  chosenMode = mode;
  applyMode();
}

/** Blinks by hand: stops the timer, and shows the other image. */
export function flip(): void {
  if (stage.dataset.mode !== 'blink') chooseMode('blink');
  clearInterval(blinker);
  stage.classList.toggle('flipped');
}

function load(image: HTMLImageElement): Promise<boolean> {
  return new Promise((resolve) => {
    image.onload = () => resolve(true);
    image.onerror = () => resolve(false);
  });
}

function present(images: readonly HTMLImageElement[]): void {
  for (const side of SIDES) element(`#${side}`).classList.toggle('absent', !sides.includes(side));
  sides.forEach((side, index) => {
    images[index].style.setProperty('--width', String(images[index].naturalWidth));
    element(`#${side} img`).replaceWith(images[index]);
  });
  element<HTMLFieldSetElement>('#modes').disabled = sides.length === 0;
  element<HTMLFieldSetElement>('#zoom').disabled = sides.length === 0;
  applyMode();
  if (sides.length === 0) return;
  setPictureSize(
    Math.max(...images.map(({ naturalWidth }) => naturalWidth)),
    Math.max(...images.map(({ naturalHeight }) => naturalHeight)),
  );
}

function clustersOf(finding: HTMLElement): Cluster[] {
  if (!finding.dataset.bounds || !sides.includes('diff')) return [];
  const [x, y, width, height] = finding.dataset.bounds.split(' ').map(Number);
  return findClusters(element<HTMLImageElement>('#diff img'), { x, y, width, height });
}

function isPossible(mode: string): boolean {
  return NEEDS[mode].every((side) => sides.includes(side));
}

function applyMode(): void {
  // These fallback modes keep the image in the same place on the screen.
  const mode = [chosenMode, 'slider'].find(isPossible) ?? 'single';
  stage.dataset.mode = mode;
  for (const button of modeButtons) {
    button.disabled = !isPossible(button.value);
    button.ariaPressed = String(button.value === mode);
  }
  element<HTMLButtonElement>('#flip').disabled = !isPossible('blink');

  clearInterval(blinker);
  if (mode === 'blink') blinker = window.setInterval(() => stage.classList.toggle('flipped'), BLINK_MS);
  layOut();
}
