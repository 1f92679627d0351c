// The page's script: which failure is current, and what the buttons and keys do.

import { element, elements } from './dom.ts';
import { visitCluster } from './marks.ts';
import { chooseMode, flip, showPictures } from './stage.ts';
import { watchViewports, zoomIn, zoomOut, zoomToFit } from './zoom.ts';

const USES_ARROWS = '#split, .zoomed .viewport, pre, #findings, #warnings, #coverage';

const findings = elements('#findings article');
const failures = elements<HTMLAnchorElement>('#failures a').map((link, index) => ({
  link,
  finding: findings[index],
  keywords: folded(link.dataset.keywords ?? ''),
}));
type Failure = (typeof failures)[number];

const list = element('#failures');
const filter = element<HTMLInputElement>('#filter');
const split = element<HTMLInputElement>('#split');

let listed = failures;
let current = failures[0];

function select(failure: Failure): void {
  const hadFocus = document.activeElement === current.link;
  mark(current, false);
  mark(failure, true);
  current = failure;
  if (hadFocus) failure.link.focus({ preventScroll: true });
  showPlaceInList();
  element('#findings').scrollTop = 0;
  showPictures(failure.finding);
}

/** Selects a failure and puts it in the address, so that a reload or a copied link comes back to it. */
function goTo(failure: Failure): void {
  select(failure);
  history.replaceState(null, '', failure.link.hash);
}

/** Scrolls the list alone: `scrollIntoView` would scroll the page too. */
function showPlaceInList(): void {
  element('#position').textContent = `${listed.indexOf(current) + 1} of ${listed.length}`;
  const [row, frame] = [current.link, list].map((each) => each.getBoundingClientRect());
  list.scrollTop += Math.min(row.top - frame.top, 0) || Math.max(row.bottom - frame.bottom, 0);
}

/** Only the current link takes a tab stop, so that the keyboard gets past a long list. */
function mark({ link, finding }: Failure, isCurrent: boolean): void {
  link.ariaCurrent = String(isCurrent);
  link.tabIndex = isCurrent ? 0 : -1;
  finding.classList.toggle('current', isCurrent);
}

function step(by: number): void {
  const failure = listed[listed.indexOf(current) + by];
  if (failure) goTo(failure);
}

function failureAt(hash: string | undefined): Failure | undefined {
  return failures.find(({ link }) => link.hash === hash);
}

/** An address such as #coverage names no failure. The selection then stays, and the history keeps it for a reload. */
function followAddress(): void {
  const failure = failureAt(location.hash) ?? failureAt(history.state) ?? current;
  history.replaceState(failure.link.hash, '');
  if (failure.link.hidden) clearFilter();
  select(failure);
}

/** Follows a link without the jump to its target. */
function clickLink(event: MouseEvent): void {
  const failure = failureAt((event.target as Element).closest('a')?.hash);
  if (!failure || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (failure.link.hidden) clearFilter();
  goTo(failure);
}

function applyFilter(): void {
  const text = folded(filter.value.trim());
  for (const { link, keywords } of failures) link.hidden = !keywords.includes(text);
  listed = failures.filter(({ link }) => !link.hidden);
  element('#no-match').textContent = listed.length > 0 ? '' : 'No failure matches. Escape clears the filter.';
  if (current.link.hidden && listed.length > 0) goTo(listed[0]);
  else showPlaceInList();
}

function clearFilter(): void {
  filter.value = '';
  applyFilter();
}

/** macOS may store an accent apart from its letter, and a keyboard does not. */
function folded(text: string): string {
  return text.normalize().toLowerCase();
}

/** A key presses the button that names it. */
function pressKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  const target = event.target as HTMLElement;
  if (ctrlKey || metaKey || altKey || event.isComposing) return;
  if (key === 'Escape') clearFilter();
  if (target === filter) {
    if (key !== 'Enter' && key !== 'Escape') return;
    event.preventDefault();
    current.link.focus({ preventScroll: true });
    return;
  }
  if (key.startsWith('Arrow') && target.closest(USES_ARROWS)) return;

  const name = key === '+' ? 'Plus' : key;
  const button = elements('button').find((each) =>
    each.getAttribute('aria-keyshortcuts')?.split(' ').includes(name),
  );
  if (key === '/') filter.focus();
  else if (button) button.click();
  else return;
  event.preventDefault();
}

const ACTIONS = {
  previous: () => step(-1),
  next: () => step(1),
  flip,
  'zoom-out': zoomOut,
  'zoom-in': zoomIn,
  fit: zoomToFit,
  'previous-cluster': () => visitCluster(-1),
  'next-cluster': () => visitCluster(1),
};
for (const [id, action] of Object.entries(ACTIONS)) element(`#${id}`).addEventListener('click', action);
for (const button of elements<HTMLButtonElement>('#modes [value]')) {
  button.addEventListener('click', () => chooseMode(button.value));
}
split.addEventListener('input', () => element('#stage').style.setProperty('--split', `${split.value}%`));
addEventListener('click', clickLink);
filter.addEventListener('input', applyFilter);
addEventListener('keydown', pressKey);
addEventListener('hashchange', followAddress);

// Reserve room for the longest description, so that the layout does not jump from one failure to the next.
const mostLines = elements('#findings pre').reduce(
  (most, { textContent }) => Math.max(most, textContent.split('\n').length),
  0,
);
document.body.style.setProperty('--lines', String(mostLines));
document.body.style.setProperty('--failures', String(failures.length));
document.body.style.setProperty('--digits', String(String(failures.length).length));
document.body.classList.add('live');
element('#findings').ariaLive = 'polite';
watchViewports();
followAddress();
