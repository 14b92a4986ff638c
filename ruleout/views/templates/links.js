"use strict";
// A browser opens no link to a file from a served page, so there the source is only named.
function unlinkFiles(part) {
  if (location.protocol === "file:") return;
  for (const link of part.querySelectorAll('a[href^="file:" i]')) link.replaceWith(...link.childNodes);
}
unlinkFiles(document);
