// What the page shows: a level, and a view of it that is either moving or at rest. The other parts listen to this.

import { GridcastError } from '../../../base/errors.ts';
import { scaledSize } from '../../../render/draw.ts';
import { levelOf } from '../../../render/level/level.ts';
import { tileAt } from '../../../render/model/layout.ts';
import type { CameraPath, FrameState, PathKey, Scene } from '../../../render/model/scene.ts';
import { eyeProblem } from '../../../scene/view/eye.ts';
import type { Contents } from '../contents.ts';
import { type FlagValues, type Proposal, proposalOf, roundedState, settingsOf } from './settings.ts';
import { nearestStand } from './walker.ts';

/** `view` is emitted on every change of state, `jump` on a teleport, and `rest` when movement stops. */
type Topic = 'level' | 'view' | 'jump' | 'rest' | 'keys' | 'notice';

/** A view that has not changed for this long is at rest. */
const REST_MS = 120;

export class Viewer {
  state: FrameState;
  isMoving = false;
  /** The recorded keyframes, in order of time. */
  keys: readonly PathKey[] = [];
  isSmooth = true;
  notice = '';
  private restTimer = 0;
  private readonly listeners: [Topic, () => void][] = [];

  constructor(public contents: Contents) {
    this.state = contents.start;
  }

  get scene(): Scene {
    return this.contents.scene;
  }

  /** The path through the recorded keyframes. */
  get draft(): CameraPath | undefined {
    const { keys, isSmooth: smooth } = this;
    return keys.length > 1 ? { keys, smooth, look: 'keys', loop: false } : undefined;
  }

  on(topics: Topic | readonly Topic[], listener: () => void): void {
    for (const topic of [topics].flat()) this.listeners.push([topic, listener]);
  }

  emit(...topics: Topic[]): void {
    for (const topic of topics)
      for (const [wanted, listener] of this.listeners) if (wanted === topic) listener();
  }

  notify(notice: string): void {
    this.notice = notice;
    this.emit('notice');
  }

  /** One frame of a movement. The camera must be where `render` would allow it. */
  move(state: FrameState): void {
    clearTimeout(this.restTimer);
    [this.state, this.isMoving] = [state, true];
    this.emit('view');
    this.restTimer = window.setTimeout(() => this.settle(), REST_MS);
  }

  /** Ends a movement at once. */
  settle(): void {
    if (this.isMoving) this.rest(roundedState(this.scene, this.state));
  }

  /** Shows exactly what `render` would draw, by converting the state to flags and back. */
  rest(state: FrameState): void {
    const { state: exact } = proposalOf(this.scene, settingsOf(this.scene, state));
    scaledSize(exact.camera, this.contents.scale);
    clearTimeout(this.restTimer);
    [this.state, this.isMoving] = [exact, false];
    this.emit('view', 'rest');
  }

  /** An invalid camera position is moved to the nearest valid one. */
  jump({ state, problem = eyeProblem(this.scene, state.pose) }: Proposal): void {
    const pose = problem ? (nearestStand(this.scene, state.pose) ?? this.contents.start.pose) : state.pose;
    this.rest({ ...state, pose });
    this.emit('jump');
    if (problem) this.notify(`Moved to an open cell, since ${problem.cause}.`);
  }

  /** Keeps the pose and whatever was changed in the page. All else follows the file. Throws if it cannot be drawn. */
  replaceLevel(contents: Contents): void {
    const { scene, start } = contents;
    levelOf(scene);
    const settled = this.isMoving ? roundedState(this.scene, this.state) : this.state;
    const started = new Map(settingsOf(this.scene, this.contents.start));
    const changed = settingsOf(this.scene, settled, ['pitch', ...started.keys()]).filter(([name, value]) => {
      if (name !== 'door') return name === 'pose' || name === 'pitch' || value !== started.get(name);
      const [i, j] = value.split(',').map(Number);
      return tileAt(scene, i, j).panel !== undefined;
    });
    const fresh = settingsOf(scene, start);
    const only = (names: RegExp): FlagValues => changed.filter(([name]) => names.test(name));
    let proposal: Proposal;
    try {
      proposal = proposalOf(scene, [...fresh, ...changed]);
    } catch (error) {
      // The file's new lens may not suit the page's field of view.
      if (!(error instanceof GridcastError)) throw error;
      proposal = proposalOf(scene, [...fresh, ...only(/^(pose|pitch|time|door)$/)]);
    }
    [this.contents, this.state] = [contents, proposal.state];
    this.emit('level');
    this.jump(proposal);
  }
}
