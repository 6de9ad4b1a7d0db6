export interface Size {
  width: number;
  height: number;
}

/** An element's size, kept up to date without ever forcing a layout. */
export function measure(element: Element, resized: () => void): Readonly<Size> {
  const size = { width: 0, height: 0 };
  new ResizeObserver(([{ contentRect }]) => {
    size.width = contentRect.width;
    size.height = contentRect.height;
    resized();
  }).observe(element);
  return size;
}

/** Clears a canvas for drawing in CSS pixels, at the screen's resolution. */
export function beginDrawing(canvas: HTMLCanvasElement, size: Size): CanvasRenderingContext2D {
  const [width, height] = [size.width, size.height].map((x) => Math.round(x * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, size.width, size.height);
  return context;
}
