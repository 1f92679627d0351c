// Paints the layers of a built-in sky, a row or a column at a time. ../patterns/skies.ts puts them together.

import {
  CLOUD_SAMPLES,
  CLOUD_STEP,
  LATTICE,
  POINT_BYTES,
  SAMPLE_ABOVE,
  SAMPLE_BYTES,
  SAMPLE_DENSITY,
  SAMPLE_GLOOM,
  SAMPLE_WAY,
  SKY_HEIGHT,
  SKY_LATTICE,
  SKY_SAMPLES,
  SKY_TEXELS,
  SKY_WIDTH,
} from './sky-layout';

/** The sun or moon stands at 135°, in the north-west. */
const SUN_X = (SKY_WIDTH * 5) / 8;

function lerp(from: f64, to: f64, share: f64): f64 {
  return from + (to - from) * share;
}

/** The lattice, interpolated at a place (u, v). It repeats. */
function octaveAt(sky: usize, place: v128): f64 {
  const whole = f64x2.floor(place);
  const fraction = f64x2.sub(place, whole);
  const corner = i32x4.trunc_sat_f64x2_s_zero(whole);
  const column = i32x4.extract_lane(corner, 0);
  const row = sky + (i32x4.extract_lane(corner, 1) & (LATTICE - 1)) * LATTICE * POINT_BYTES;
  const left = v128.load(row + (column & (LATTICE - 1)) * POINT_BYTES, SKY_LATTICE);
  const right = v128.load(row + ((column + 1) & (LATTICE - 1)) * POINT_BYTES, SKY_LATTICE);
  const between = f64x2.add(
    left,
    f64x2.mul(f64x2.sub(right, left), v128.shuffle<f64>(fraction, fraction, 0, 0)),
  );
  return lerp(
    f64x2.extract_lane(between, 0),
    f64x2.extract_lane(between, 1),
    f64x2.extract_lane(fraction, 1),
  );
}

/** Smooth noise from 0 to 1 at a place (x, y), with features one unit across and three finer octaves. */
function noise(sky: usize, place: v128): f64 {
  let scaled = f64x2.add(place, f64x2.splat(LATTICE));
  let weight: f64 = 1;
  let sum: f64 = 0;
  do {
    sum += octaveAt(sky, scaled) * weight;
    scaled = f64x2.add(scaled, scaled);
    weight /= 2;
  } while (weight >= 0.125);
  return sum / 1.875;
}

/** Clamped from 0 to 1 and rounded to quarters, for a painted look. */
function stepped(share: f64): f64 {
  return floor(max(0, min(share, 1)) * 4 + 0.5) / 4;
}

/** The texel that lies `share` of the way from one to another. Each product holds two channels. */
function mixTexels(from: i32, to: i32, share: f64): i32 {
  const part = <i32>(share * 256 + 0.5);
  const even = (from & 0xff00ff) * (256 - part) + (to & 0xff00ff) * part + 0x800080;
  const odd = ((from >> 8) & 0xff00ff) * (256 - part) + ((to >> 8) & 0xff00ff) * part + 0x800080;
  return ((even >> 8) & 0xff00ff) | (odd & ~0xff00ff);
}

/** One row of clear sky. */
export function drawGradient(sky: usize, y: i32, zenith: i32, horizon: i32): void {
  const texels = i32x4.splat(mixTexels(zenith, horizon, <f64>(y * y) / (SKY_HEIGHT * SKY_HEIGHT)));
  for (let x = 0; x < SKY_WIDTH; x += 4) v128.store(sky + (y * SKY_WIDTH + x) * 4, texels, SKY_TEXELS);
}

/** Moves a texel of the sky `share` of the way to a colour. */
export function tintSky(sky: usize, x: i32, y: i32, color: i32, share: f64): void {
  const at = sky + (y * SKY_WIDTH + x) * 4;
  store<i32>(at, mixTexels(load<i32>(at, SKY_TEXELS), color, share), SKY_TEXELS);
}

/** Clouds lie on a plane overhead, so they flatten towards the horizon and meet without a seam. */
function sampleClouds(sky: usize, y: f64): void {
  const distance = 900 / (SKY_HEIGHT + 44 - y);
  const thinning = max(0, max(1 - y / 70, 1 - (SKY_HEIGHT - y) / 60)) * 0.5;
  for (let index = 0; index < CLOUD_SAMPLES; index++) {
    const sample = sky + SKY_SAMPLES + index * SAMPLE_BYTES;
    const here =
      noise(sky, f64x2.mul(v128.load(sample, SAMPLE_WAY), f64x2.splat(distance))) - 0.54 - thinning;
    const above = load<f64>(sample, SAMPLE_ABOVE);
    store<f64>(sample, here, SAMPLE_DENSITY);
    store<f64>(sample, here * 1.5 + (here - above) * 10, SAMPLE_GLOOM);
    store<f64>(sample, lerp(above, here, 0.25), SAMPLE_ABOVE);
  }
}

/** One row of clouds. Rows must be drawn from the top down. */
export function drawClouds(sky: usize, y: i32, lit: i32, shadow: i32): void {
  sampleClouds(sky, y);
  for (let index = 0; index + 1 < CLOUD_SAMPLES; index++) {
    const left = sky + SKY_SAMPLES + index * SAMPLE_BYTES;
    const right = left + SAMPLE_BYTES;
    if (load<f64>(left, SAMPLE_DENSITY) <= 0 && load<f64>(right, SAMPLE_DENSITY) <= 0) continue;
    for (let step = 0; step < CLOUD_STEP; step++) {
      const across = <f64>step / CLOUD_STEP;
      const density = lerp(load<f64>(left, SAMPLE_DENSITY), load<f64>(right, SAMPLE_DENSITY), across);
      const gloom = lerp(load<f64>(left, SAMPLE_GLOOM), load<f64>(right, SAMPLE_GLOOM), across);
      const cover = stepped(density * 14) * 0.85;
      tintSky(sky, index * CLOUD_STEP + step, y, lit, cover);
      tintSky(sky, index * CLOUD_STEP + step, y, shadow, cover * (stepped(gloom) * 0.4));
    }
  }
}

/** One row of the sun and of its halo, an oval twice as wide as it is high. `Sky` says what the numbers are. */
export function drawSun(sky: usize, y: i32, color: i32, height: f64, radius: f64, halo: f64): void {
  const reach = SKY_HEIGHT - height - 1;
  const dy = <f64>(y - SKY_HEIGHT) + height;
  for (let dx: f64 = 0; dx * dx < 4 * (reach * reach - dy * dy); dx++) {
    const near = 1 - sqrt((dx * dx) / 4 + dy * dy) / reach;
    const away = sqrt(dx * dx + dy * dy);
    const glare = away < radius ? 1 : (0.6 * near + (0.4 * radius) / (away + 1)) * near * halo;
    tintSky(sky, SUN_X + <i32>dx, y, color, glare);
    if (dx > 0) tintSky(sky, SUN_X - <i32>dx, y, color, glare);
  }
}

/** One column of three ridges, the nearer lower and less hazy. */
export function drawHills(sky: usize, x: i32, color: i32): void {
  for (let ridge: f64 = 0; ridge < 3; ridge++) {
    const height = noise(sky, f64x2(<f64>(x * LATTICE) / SKY_WIDTH, ridge * 7.3)) * (44 - ridge * 14);
    for (let y = SKY_HEIGHT - <i32>Math.round(height); y < SKY_HEIGHT; y++) tintSky(sky, x, y, color, 0.45);
  }
}
