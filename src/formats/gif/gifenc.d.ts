// The part of gifenc that gridcast uses. It publishes no types.

declare module 'gifenc' {
  interface FrameOptions {
    readonly first: boolean;
    readonly palette?: readonly (readonly number[])[];
    /** In milliseconds. */
    readonly delay: number;
    /** 0 loops for ever. */
    readonly repeat?: number;
    readonly dispose: number;
    readonly transparent?: boolean;
    /** −1 for none. */
    readonly transparentIndex?: number;
  }

  export function GIFEncoder(options: { auto: boolean }): {
    reset(): void;
    writeHeader(): void;
    writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    /** All that was written since the last reset. */
    bytesView(): Uint8Array;
  };
}
