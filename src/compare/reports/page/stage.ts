// Shows one failure's pictures. No others are decoded.

import { element, elements } from './dom.ts';
import { pictureId, SIDES, type Side } from './names.ts';
import { type Box, layOut, setPictureSize, zoomTo } from './zoom.ts';

const BLINK_MS = 500;
const ARRIVAL_POLL_MS = 50;
const NEEDS: Record<string, Side[]> = {
  sides: [],
  slider: ['expected', 'actual'],
  blink: ['expected', 'actual'],
  diff: ['diff'],
};

const stage = element('#stage');
const notice = element('#notice');
const modeButtons = elements<HTMLButtonElement>('#modes [value]');

let wanted: HTMLElement | undefined;
let sides: Side[] = [];
let bounds: Box | undefined;
/** Kept through failures that lack the pictures for it. */
let chosenMode = 'sides';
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
  notice.textContent = whole ? '' : 'These pictures are damaged, or too large for this browser.';
  sides = whole ? needed : [];
  present(images);
  outline(finding.dataset.bounds);
  stage.ariaBusy = 'false';
}

export function chooseMode(mode: string): void {
  chosenMode = mode;
  applyMode();
}

/** Blinks by hand: stops the timer, and shows the other picture. */
export function flip(): void {
  if (stage.dataset.mode !== 'blink') chooseMode('blink');
  clearInterval(blinker);
  stage.classList.toggle('flipped');
}

export function zoomToChange(): void {
  if (bounds) zoomTo(bounds);
}

function load(image: HTMLImageElement): Promise<boolean> {
  return new Promise((resolve) => {
    image.onload = () => resolve(true);
    image.onerror = () => resolve(false);
  });
}

function present(images: readonly HTMLImageElement[]): void {
  for (const side of SIDES) element(`#${side}`).hidden = !sides.includes(side);
  sides.forEach((side, index) => {
    images[index].style.setProperty('--width', String(images[index].naturalWidth));
    element(`#${side} img`).replaceWith(images[index]);
  });
  stage.dataset.pictures = String(sides.length);
  element<HTMLFieldSetElement>('#modes').disabled = sides.length === 0;
  element<HTMLFieldSetElement>('#zoom').disabled = sides.length === 0;
  applyMode();
  if (sides.length === 0) return;
  setPictureSize(
    Math.max(...images.map(({ naturalWidth }) => naturalWidth)),
    Math.max(...images.map(({ naturalHeight }) => naturalHeight)),
  );
}

/** A few changed pixels would vanish from a shrunken picture, so the diff has a box around them. */
function outline(numbers: string | undefined): void {
  const [x, y, width, height] = numbers?.split(' ').map(Number) ?? [];
  bounds = numbers ? { x, y, width, height } : undefined;
  const box = element('#bounds');
  for (const [name, value] of Object.entries(bounds ?? {})) box.style.setProperty(`--${name}`, String(value));
  box.hidden = !bounds;
  element<HTMLButtonElement>('#to-change').disabled = !bounds;
}

function applyMode(): void {
  const possible = (mode: string): boolean => NEEDS[mode].every((side) => sides.includes(side));
  const mode = possible(chosenMode) ? chosenMode : 'sides';
  stage.dataset.mode = mode;
  for (const button of modeButtons) {
    button.disabled = !possible(button.value);
    button.ariaPressed = String(button.value === mode);
  }
  element<HTMLButtonElement>('#flip').disabled = !possible('blink');

  clearInterval(blinker);
  if (mode === 'blink') blinker = window.setInterval(() => stage.classList.toggle('flipped'), BLINK_MS);
  layOut();
}
