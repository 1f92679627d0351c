// Shows one failure's images. No others are decoded.

import { type Cluster, findClusters } from './clusters.ts';
import { element, elements } from './dom.ts';
import { markClusters } from './marks.ts';
import { pictureId, SIDES, type Side } from './names.ts';
import { locatorOf, showPins } from './pins.ts';
import { layOut, setPicture } from './zoom.ts';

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
  const locator = locatorOf(finding);
  const ids = [...needed.map((side) => pictureId(finding.id, side)), ...(locator ? [locator.pictureId] : [])];

  stage.ariaBusy = 'true';
  // A block is whole once the parser has gone past it.
  while (document.readyState === 'loading' && !ids.every((id) => document.getElementById(id)?.nextSibling)) {
    notice.textContent = 'Loading…';
    await new Promise((resolve) => setTimeout(resolve, ARRIVAL_POLL_MS));
    if (wanted !== finding) return;
  }
  const images = await Promise.all(ids.map(load));
  if (wanted !== finding) return;

  const map = locator && images.pop();
  const whole = images.every((image) => image !== undefined);
  notice.textContent = whole
    ? (finding.dataset.notice ?? '')
    : 'These images are damaged, or too large for this browser.';
  sides = whole ? needed : [];
  presentMap(map);
  present(whole ? images : [], finding.dataset.view);
  showPins(finding, locator);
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

/** Returns nothing for a block that is missing or damaged. */
function load(id: string): Promise<HTMLImageElement | undefined> {
  const block = document.getElementById(document.getElementById(id)?.dataset.same ?? id);
  return new Promise((resolve) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => resolve(undefined);
    image.src = `data:image/png;base64,${block?.textContent ?? ''}`;
  });
}

/** Without an image the figure is emptied, so that nothing is left of the last failure. */
function fill(figure: HTMLElement, image: HTMLImageElement | undefined): void {
  figure.classList.toggle('absent', !image);
  figure.querySelector('img')?.remove();
  if (!image) return;
  Object.assign(image, { alt: figure.querySelector('figcaption')?.textContent, draggable: false });
  image.style.setProperty('--width', String(image.naturalWidth));
  figure.querySelector('.sheet')?.prepend(image);
}

function presentMap(map: HTMLImageElement | undefined): void {
  const figure = element('#locator');
  fill(figure, map);
  figure.style.setProperty('--width', String(map?.naturalWidth ?? 1));
  figure.style.setProperty('--height', String(map?.naturalHeight ?? 1));
}

function present(images: readonly HTMLImageElement[], view: string | undefined): void {
  for (const side of SIDES) fill(element(`#${side}`), images[sides.indexOf(side)]);
  element<HTMLFieldSetElement>('#modes').disabled = sides.length === 0;
  element<HTMLFieldSetElement>('#zoom').disabled = sides.length === 0;
  applyMode();
  if (sides.length === 0) return;
  setPicture(
    view,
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
  stage.dataset.mode = sides.length > 0 ? mode : 'none';
  for (const button of modeButtons) {
    button.disabled = !isPossible(button.value);
    button.ariaPressed = String(button.value === mode);
  }
  element<HTMLButtonElement>('#flip').disabled = !isPossible('blink');

  clearInterval(blinker);
  if (mode === 'blink') blinker = window.setInterval(() => stage.classList.toggle('flipped'), BLINK_MS);
  layOut();
}
