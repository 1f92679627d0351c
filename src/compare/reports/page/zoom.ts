// One scale and one scroll position for all three images.
// The scale is in the screen's own pixels, so that at a whole number every pixel is the same crisp square.

import type { Rectangle } from '../../../base/bitmap.ts';
import { element, elements } from './dom.ts';

const MOST_SCALE = 64;
/** Room around a cluster, as a multiple of its size. */
const SURROUNDINGS = 1.25;

const stage = element('#stage');
const viewports = elements('.viewport');

let picture: Rectangle = { x: 0, y: 0, width: 1, height: 1 };
let pictureView: string | undefined;
/** Undefined while the image is made to fit. */
let chosenScale: number | undefined;
/** The point of the image that is in the middle of each viewport. */
let centre = { x: 0, y: 0 };
/** The scroll position that we last set. It tells the user's scrolling apart from the events that our own causes. */
let scroll = { left: 0, top: 0 };

/** Images of the last ones' view and size keep their zoom, so that one spot can be followed through a sequence. */
export function setPicture(view: string | undefined, width: number, height: number): void {
  const keepsZoom = view === pictureView && width === picture.width && height === picture.height;
  pictureView = view;
  picture = { x: 0, y: 0, width, height };
  if (keepsZoom) layOut();
  else zoomToFit();
}

export function zoomToFit(): void {
  chosenScale = undefined;
  centreOn(picture);
}

export function zoomTo(box: Rectangle): void {
  chosenScale = Math.max(scaleToFit(box, SURROUNDINGS), scaleToFit(picture));
  centreOn(box);
}

/** To the next power of two. */
export function zoomIn(): void {
  chosenScale = Math.min(2 ** (Math.floor(Math.log2(scale())) + 1), MOST_SCALE);
  layOut();
}

export function zoomOut(): void {
  chosenScale = 2 ** (Math.ceil(Math.log2(scale())) - 1);
  if (chosenScale <= Math.min(scaleToFit(picture), 0.5)) zoomToFit();
  else layOut();
}

export function layOut(): void {
  const viewport = visibleViewport();
  element('#scale').textContent = viewport ? `${Math.round(scale() * 100)}%` : '';
  if (!viewport) return;
  const pixel = pixelSize();
  stage.style.setProperty('--pixel', `${pixel}px`);
  stage.style.setProperty('--width', String(picture.width));
  stage.style.setProperty('--height', String(picture.height));
  stage.classList.toggle('crisp', scale() >= 1);
  stage.classList.toggle('zoomed', chosenScale !== undefined);
  viewport.scrollTo(
    centre.x * pixel - viewport.clientWidth / 2,
    centre.y * pixel - viewport.clientHeight / 2,
  );
  follow(viewport);
}

export function watchViewports(): void {
  new ResizeObserver(layOut).observe(stage);
  for (const viewport of viewports) {
    viewport.addEventListener('scroll', () => scrolled(viewport));
    viewport.addEventListener('pointerdown', ({ pointerId, target }) => {
      // A captured pointer would click the viewport, and not the pin.
      if (!(target instanceof HTMLAnchorElement)) viewport.setPointerCapture(pointerId);
    });
    viewport.addEventListener('pointermove', ({ pointerId, pointerType, movementX, movementY }) => {
      // A finger scrolls without help.
      if (pointerType === 'touch' || !viewport.hasPointerCapture(pointerId)) return;
      viewport.scrollBy(-movementX, -movementY);
    });
  }
}

function scrolled(viewport: HTMLElement): void {
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = viewport;
  if (clientWidth === 0 || (scrollLeft === scroll.left && scrollTop === scroll.top)) return;
  const middle = (start: number, length: number, whole: number): number =>
    Math.min((start + length / 2) / pixelSize(), start === 0 ? whole / 2 : whole);
  centre = {
    x: middle(scrollLeft, clientWidth, picture.width),
    y: middle(scrollTop, clientHeight, picture.height),
  };
  follow(viewport);
}

function follow(leader: HTMLElement): void {
  scroll = { left: leader.scrollLeft, top: leader.scrollTop };
  for (const viewport of viewports) if (viewport !== leader) viewport.scrollTo(scroll);
}

function centreOn({ x, y, width, height }: Rectangle): void {
  centre = { x: x + width / 2, y: y + height / 2 };
  layOut();
}

function scale(): number {
  return chosenScale ?? scaleToFit(picture);
}

/** An image's pixel, in CSS pixels. */
function pixelSize(): number {
  return scale() / devicePixelRatio;
}

function scaleToFit({ width, height }: Rectangle, margin = 1): number {
  const room = visibleViewport()?.getBoundingClientRect() ?? picture;
  const exact = (Math.min(room.width / width, room.height / height) * devicePixelRatio) / margin;
  return exact < 1 ? exact : Math.min(Math.floor(exact), MOST_SCALE);
}

function visibleViewport(): HTMLElement | undefined {
  return viewports.find(({ offsetWidth }) => offsetWidth > 0);
}
