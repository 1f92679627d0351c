// The layers that can be written beside a frame's colours. This is plain data with no imports, since every run loads
// it: each key is a flag (--depth), an option of the API, and a name that `episodes --with` takes.
// layer-kinds.ts says how each is written.

interface LayerOption {
  /** The flag's help. */
  readonly help: string;
  /** The first is used where the option names a folder. */
  readonly formats: readonly ('png' | 'npy' | 'flo')[];
}

/** The order is that of the help, and of the files in a dataset. */
export const LAYER_OPTIONS = {
  /** Where depths go, as 16-bit .png or float32 .npy. */
  depth: { help: 'also write depth maps, as 16-bit .png or float32 .npy', formats: ['png', 'npy'] },
  /** Where labels go, as 16-bit .png with a legend. */
  labels: {
    help: "also write each pixel's surface or sprite, as 16-bit .png with a legend",
    formats: ['png'],
  },
  /** Where classes go, as 16-bit .png with a legend. */
  classes: { help: "also write each pixel's class, as 16-bit .png with a legend", formats: ['png'] },
  /** Where normals go, as .png or float32 .npy. */
  normals: { help: 'also write normals, as .png or float32 .npy', formats: ['png', 'npy'] },
  /** Where the flow to the next frame goes, as .flo or float32 .npy, with a mask beside each file. */
  flow: {
    help: 'also write optical flow to the next frame, as .flo or .npy with a mask',
    formats: ['flo', 'npy'],
  },
} as const satisfies Record<string, LayerOption>;

export type LayerKey = keyof typeof LAYER_OPTIONS;

export const LAYER_KEYS = Object.keys(LAYER_OPTIONS) as readonly LayerKey[];
