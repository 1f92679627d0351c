// The page's script: which failure is current, and what the buttons and keys do.

import { element, elements } from './dom.ts';
import { chooseMode, flip, showPictures, zoomToChange } from './stage.ts';
import { watchViewports, zoomIn, zoomOut, zoomToFit } from './zoom.ts';

const findings = elements('#findings article');
const failures = elements<HTMLAnchorElement>('#failures a').map((link, index) => ({
  link,
  finding: findings[index],
}));
type Failure = (typeof failures)[number];

const filter = element<HTMLInputElement>('#filter');
const split = element<HTMLInputElement>('#split');

let listed = failures;
let current = failures[0];

function select(failure: Failure): void {
  const hadFocus = document.activeElement === current.link;
  mark(current, false);
  mark(failure, true);
  current = failure;
  if (hadFocus) failure.link.focus();
  failure.link.scrollIntoView({ block: 'nearest' });
  element('#position').textContent = `${listed.indexOf(failure) + 1} of ${listed.length}`;
  showPictures(failure.finding);
}

/** Only the current link takes a tab stop, so that the keyboard gets past a long list. */
function mark({ link, finding }: Failure, isCurrent: boolean): void {
  link.ariaCurrent = String(isCurrent);
  link.tabIndex = isCurrent ? 0 : -1;
  finding.classList.toggle('current', isCurrent);
}

function step(by: number): void {
  const failure = listed[listed.indexOf(current) + by];
  if (!failure) return;
  select(failure);
  history.replaceState(null, '', failure.link.hash);
}

function followAddress(): void {
  select(failures.find(({ link }) => link.hash === location.hash) ?? failures[0]);
}

function applyFilter(): void {
  const text = filter.value.toLowerCase();
  for (const { link, finding } of failures) link.hidden = !finding.textContent.toLowerCase().includes(text);
  listed = failures.filter(({ link }) => !link.hidden);
  select(current.link.hidden ? (listed[0] ?? current) : current);
}

/** A key presses the button that names it. */
function pressKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  const target = event.target as HTMLElement;
  if (ctrlKey || metaKey || altKey) return;
  if (target === filter) {
    if (key === 'Enter') current.link.focus();
    return;
  }
  if (key.startsWith('Arrow') && target.closest('#split, .zoomed .viewport, pre, #findings')) return;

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
  'to-change': zoomToChange,
};
for (const [id, action] of Object.entries(ACTIONS)) element(`#${id}`).addEventListener('click', action);
for (const button of elements<HTMLButtonElement>('#modes [value]')) {
  button.addEventListener('click', () => chooseMode(button.value));
}
split.addEventListener('input', () => element('#stage').style.setProperty('--split', `${split.value}%`));
filter.addEventListener('input', applyFilter);
addEventListener('keydown', pressKey);
addEventListener('hashchange', followAddress);

document.body.classList.add('live');
element('#findings').ariaLive = 'polite';
watchViewports();
followAddress();
