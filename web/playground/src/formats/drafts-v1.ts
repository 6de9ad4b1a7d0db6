// Version 1 kept each edited example or link as plain text, under `draft/<language>/<id>`. This
// makes each such draft one of the visitor's own programs.
import { TOUR } from "../../examples/tour.ts";
import type { OwnPrograms } from "./own-programs.ts";
import { nameOf, placeNamed, type Saved } from "./saved.ts";
import { LINK_TITLE } from "./share-link.ts";
import { Store } from "./store.ts";

export function migrateDrafts(storage: () => Storage, programs: OwnPrograms, saved: Saved): void {
  const drafts = new Store(storage, "framewise-playground/v1/draft/");
  for (const key of drafts.keys()) {
    const place = placeNamed(key);
    const source = drafts.read(key);
    if (!place || source === undefined) continue;
    const { language, id: origin } = place;
    const title = `${TOUR.find(({ id }) => id === origin)?.title ?? LINK_TITLE} (edited)`;
    // Two tabs that do this at once agree on the id. It is taken if an old tab has written again.
    const id = `own-${language}-${origin}`;
    const earlier = programs.get(id);
    const program =
      earlier?.source === source
        ? programs.restore(earlier)
        : programs.create({ language, title, source, origin }, earlier ? undefined : id);
    if (programs.hasUnsaved) continue;
    drafts.write(key, undefined);
    if (saved.place && nameOf(saved.place) === key) saved.savePlace(program);
  }
}
