// A probe as text, in the order in which a raycaster works things out.

import type { Color } from '../../base/bitmap.ts';
import { hex, printable, rounded } from '../../base/words.ts';
import { describeSurface } from '../../render/surface.ts';
import type { Hit, Probe, Trace } from './probe.ts';

type Row = readonly string[];

/** A long list is cut to this many rows at each end. */
const KEPT_ROWS = 6;

const tuple = (values: readonly number[], places = 4): string =>
  `(${values.map((value) => rounded(value, places)).join(', ')})`;

function colorText(color: Color): string {
  return `${hex(color)}  ${color.map((level) => String(level).padStart(3)).join(' ')}`;
}

/** A titled table with aligned columns. The last entry of a row does not widen its column. */
function section(title: string, rows: readonly Row[]): string {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => (column < row.length - 1 ? row[column].length : 0)));
  const lines = rows.map((row) => `  ${row.map((text, column) => text.padEnd(widthOf(column))).join('  ')}`);
  return [title, ...lines].map((line) => line.trimEnd()).join('\n');
}

function shortened(rows: readonly Row[]): readonly Row[] {
  const hidden = rows.length - 2 * KEPT_ROWS;
  if (hidden < 4) return rows;
  return [...rows.slice(0, KEPT_ROWS), [`… ${hidden} more, which --json lists`], ...rows.slice(-KEPT_ROWS)];
}

function raySection({ pose, camera, samples, ray: { direction } }: Probe): string {
  const { x, y, slope, angle, offset } = direction;
  const turn = rounded(Math.abs(offset), 3);
  const side = turn === '0' ? 'straight ahead' : `${turn}° ${offset > 0 ? 'left' : 'right'} of the view`;
  return section(samples ? "Ray through the pixel's centre" : 'Ray', [
    ['eye', `${tuple([pose.x, pose.y, pose.z])}, looking at ${rounded(pose.angle)}°`],
    ['lens', `${camera.lens}, ${rounded(camera.fov)}° wide`],
    ['angle', `${Number(rounded(angle, 3)) % 360}°, ${side}`],
    ['direction', `${tuple([x, y])} on the map and ${rounded(slope)} up, for each unit of depth`],
  ]);
}

function crossingsSection({ crossings }: Trace): string {
  if (crossings.length === 0) return 'No grid line crossed';
  const rows = crossings.map(({ axis, line, point, distance, depth, cell, symbol }, index) => [
    String(index + 1),
    `${axis} = ${line}`,
    tuple(point, 3),
    distance.toFixed(4),
    depth.toFixed(4),
    `${tuple(cell)} ${JSON.stringify(symbol)}`,
  ]);
  const heads = ['', 'line', 'at (x, y, z)', 'distance', 'depth', 'into cell'];
  return section('Grid lines crossed', [heads, ...shortened(rows)]);
}

function passedSection({ passed }: Trace): string[] {
  const rows = passed.map(({ surface, depth = 0, texel, alpha, isAdded }) => [
    describeSurface(surface),
    `depth ${rounded(depth)}`,
    isAdded ? 'it is added, and stops no ray' : `texel ${tuple(texel)} has alpha ${alpha}`,
  ]);
  return rows.length > 0 ? [section('Passed through, where alpha is below 128', shortened(rows))] : [];
}

function projectionRows({ projection, depth = 0 }: Hit, focalLength: number): Row[] {
  if (!projection) return [];
  const { size, height, top, bottom, rows } = projection;
  const sum = `${rounded(size)} × ${rounded(focalLength, 2)} / ${rounded(depth)}`;
  return [
    ['projected height', `${rounded(height, 2)} pixels = ${sum} (height × focal length / depth)`],
    ['rows', `${rows[0]} to ${rows[1]}, between edges at ${rounded(top, 2)} and ${rounded(bottom, 2)}`],
  ];
}

function hitSection({ hit, focalLength, direction }: Trace, eyeZ: number): string {
  const { surface, point, distance = 0, depth = 0, u, v, texel, textureSize } = hit;
  if (surface.kind === 'background') return 'Hit nothing, so the pixel shows the background';
  const rows: Row[] = [];
  if (point) {
    const reason = hit.projection
      ? ''
      : ` = ${rounded(point[2] - eyeZ)} / ${rounded(direction.slope)} (rise from the eye / slope)`;
    rows.push(
      ['point', tuple(point)],
      ['true distance', `${rounded(distance)}, on the map`],
      ['corrected distance', `${rounded(depth)}${reason || ', the depth'}`],
      ...projectionRows(hit, focalLength),
    );
  }
  rows.push(['(u, v)', tuple([u, v])], ['texel', `${tuple(texel)} of ${textureSize.join('×')}`]);
  return section(`Hit ${describeSurface(surface)}`, rows);
}

function colorSection({ ray, camera, occlusion, exposure }: Probe): string {
  const { surface, depth, colors, alpha, light, fog } = ray.hit;
  if (surface.kind === 'background') return section('Colour', [['background', colorText(colors.final)]]);
  const isDarkened = alpha < 255 && surface.kind !== 'panel' && surface.kind !== 'sprite';
  const rows = [
    [
      camera.filter === 'smooth' ? 'footprint' : 'texel',
      colorText(colors.texel),
      isDarkened ? `with its alpha of ${alpha}, over black` : '',
    ],
  ];
  if (depth !== undefined) {
    const { factor, isMapped, sun } = light;
    const times = factor.every((level) => level === factor[0]) ? rounded(factor[0], 3) : tuple(factor, 3);
    const source = `${sun ? 'the sun, ' : ''}${isMapped ? 'lights, ' : ''}ambient light and side shade`;
    const notes = `${isMapped && occlusion ? ', less occlusion' : ''}${exposure ? `, at an exposure of ${exposure}, and rolled off` : ''}`;
    rows.push([
      'light',
      colorText(colors.lit),
      times === '1' && !exposure ? 'unchanged' : `× ${times}, from ${source}${notes}`,
    ]);
  }
  if (fog) {
    const span = `from distance ${rounded(fog.start)} to ${rounded(fog.end)}`;
    rows.push(['fog', colorText(colors.final), `${rounded(fog.weight, 3)} of ${hex(fog.color)}, ${span}`]);
  }
  return section('Colour', [...rows, ['final', colorText(colors.final), '']]);
}

function layerRow({ surface, colors, cover, isAdded }: Hit): Row {
  return [describeSurface(surface), colorText(colors.final), `alpha ${cover}${isAdded ? ', added' : ''}`];
}

function reflectionSection({ reflection }: Trace): string[] {
  if (!reflection) return [];
  const { seen, share, color, mixed } = reflection;
  const mix = ['floor', colorText(mixed), `with ${rounded(share, 2)} of ${hex(color)}`];
  return [section('Reflected in the floor, farthest first', [...shortened(seen.map(layerRow)), mix])];
}

function blendSection({ blended, color }: Trace): string[] {
  const rows = blended.map(layerRow);
  return rows.length > 0
    ? [section('Blended, farthest first', [...shortened(rows), ['result', colorText(color), '']])]
    : [];
}

function samplesSection({ samples, color }: Probe): string[] {
  if (!samples) return [];
  const rows = samples.map(({ at, hit, color: sampled }) => [
    tuple(at, 3),
    colorText(sampled),
    describeSurface(hit.surface) + (hit.surface.kind === 'background' ? '' : `, texel ${tuple(hit.texel)}`),
  ]);
  return [section('Samples, whose mean is the pixel', [...rows, ['mean', colorText(color), '']])];
}

function againstSection({ against, color }: Probe): string[] {
  if (!against) return [];
  const { difference, match } = against;
  const signed = difference.map((level) => (level > 0 ? `+${level}` : String(level)).padStart(3)).join(' ');
  const isNear = difference.every((level) => Math.abs(level) <= 1);
  const elsewhere = match
    ? `it has our colour at ${tuple(match)}`
    : 'it does not have our colour within 2 pixels';
  return [
    section('Against the screenshot', [
      ['ours', colorText(color), ''],
      ['screenshot', colorText(against.color), ''],
      ['difference', signed.padStart(colorText(color).length), isNear ? '' : elsewhere],
    ]),
  ];
}

function sourcesSection({ sources = [] }: Probe): string[] {
  const rows = sources.map(({ name, file, line }) => [name, `${file}:${line}`].map(printable));
  return rows.length > 0 ? [section('Defined at', rows)] : [];
}

export function explain(probe: Probe): string {
  const { pixel, camera, pose, time, ray, color } = probe;
  const theirs = probe.against ? `, and ${hex(probe.against.color)} in the screenshot` : '';
  const moment = time === 0 ? '' : ` at ${time} s`;
  return [
    `Pixel ${tuple(pixel)} of ${camera.width}×${camera.height}${moment} is ${hex(color)}${theirs}`,
    raySection(probe),
    crossingsSection(ray),
    ...passedSection(ray),
    hitSection(ray, pose.z),
    colorSection(probe),
    ...reflectionSection(ray),
    ...blendSection(ray),
    ...samplesSection(probe),
    ...sourcesSection(probe),
    ...againstSection(probe),
  ].join('\n\n');
}
