// Adds to the report what would make it too large if it were written out: the search among all terms, and the list of
// each term's papers.

/**
 * @typedef {object} Term
 * @property {string} name with its abbreviation
 * @property {string} type
 * @property {number} hue
 * @property {number} documents
 * @property {string[]} [spellings] other than its name
 * @property {number[]} [papers] indexes into the page's list of papers
 * @property {number[]} [authors] likewise, of the papers whose authors have it as a keyword
 */

const mostFound = 100;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Term[]} The card of the first has the id t1. */
const terms = JSON.parse(byId("index").textContent ?? "");
const papers = [...document.querySelectorAll("#papers > li")];
const search = /** @type {HTMLInputElement} */ (byId("search"));

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {number} n
 * @param {string} noun
 */
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/**
 * Leaves out case, accents, spaces and hyphens.
 * @param {string} s
 */
const fold = (s) => s.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Pd}\s]/gu, "");

const searchable = terms.map((term, index) => ({ term, index, forms: [term.name, ...(term.spellings ?? [])].map(fold) }));

/** Lists the terms that have all the words typed: one that is spelt just so, and then the commonest. */
function find() {
  const query = fold(search.value);
  const words = search.value.split(/\s+/).map(fold);
  const found = searchable.filter(({ forms }) => query && forms.some((form) => words.every((word) => form.includes(word))));
  found.sort((a, b) => Number(b.forms.includes(query)) - Number(a.forms.includes(query)));
  const more = found.length > mostFound ? `, of which these are the commonest ${mostFound}` : "";
  byId("found-count").textContent = query ? counted(found.length, "term") + more : "";
  byId("found").replaceChildren(...found.slice(0, mostFound).map(({ term, index }) => {
    const link = element("a", { className: `term h${term.hue}`, href: `#t${index + 1}` }, term.name);
    return element("li", {}, link, " ", element("small", {}, term.documents.toLocaleString("en")));
  }));
}

/**
 * Makes the card of a term that is not common enough to have one on the page.
 * @param {string} id
 * @param {Term} term
 */
function addCard(id, term) {
  const card = element("aside", { id, className: `h${term.hue}`, tabIndex: -1, ariaLabel: term.name },
    element("a", { className: "close", href: "#closed", ariaLabel: "Close" }, "×"),
    element("h2", {}, term.name),
    element("p", { className: "lead" }, [counted(term.documents, "document"), term.type].filter(Boolean).join("; ")));
  if (term.spellings) {
    const chips = term.spellings.map((spelling) => element("li", {}, spelling));
    card.append(element("h3", {}, "Also written as"), element("ul", { className: "chips" }, ...chips));
  }
  document.body.append(card);
}

/**
 * @param {string} title
 * @param {number[]} [indexes]
 */
function listOfPapers(title, indexes) {
  if (!indexes) {
    return [];
  }
  const items = indexes.map((index) => papers[index].cloneNode(true));
  const heading = element("h3", {}, `${title} (${indexes.length.toLocaleString("en")})`);
  return [heading, element("ol", { className: "papers" }, ...items)];
}

// Only the open card holds its papers.
const listed = element("div", { id: "listed" });

function openCard() {
  const id = location.hash.slice(1);
  const term = /^t[1-9]\d*$/.test(id) && terms[Number(id.slice(1)) - 1];
  if (!term) {
    return;
  }
  if (!document.getElementById(id)) {
    addCard(id, term);
    location.replace(location.hash); // makes the new card the target
  }
  const unlisted = document.getElementById("unlisted");
  listed.replaceChildren(
    ...listOfPapers("All its papers", term.papers),
    ...listOfPapers("Papers whose authors have it as a keyword", term.authors),
    ...(unlisted ? [element("p", { className: "lead" }, unlisted.textContent ?? "")] : []));
  byId(id).append(listed);
}

search.addEventListener("input", find);
addEventListener("hashchange", openCard);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && document.querySelector("aside:target")) {
    location.hash = "closed";
  }
});
byId("finder").hidden = terms.length === 0;
openCard();

export {}; // a module, whose names are its own
