// The steps of the practice investigation. docs/tutorial.md tells the same story at more length.
import { call } from "../api/client";
import { DuplicatesDialog } from "../details/reasoning";
import { startEnricher } from "../running/starting";
import { addLeads } from "../state/editing";
import { nodes, reveal } from "../state/graph";
import { openDialog } from "../state/overlays";
import type { Phrase } from "../words/words";

export interface Step {
  title: Phrase;
  text: Phrase;
  /** Each is given the practice site's address. */
  helps?: [label: Phrase, run: (site: string) => unknown][];
}

const PEOPLE = ["ines-varga", "tomas-okoro", "mei-lindqvist"].map((slug) => `/people/${slug}`);
const COMPANIES = ["tern-freight", "lantern-holdings"].map((slug) => `/companies/${slug}`);

const addPages = (paths: string[]) => (site: string) => addLeads({ text: paths.map((path) => site + path).join("\n") });

async function teach(site: string) {
  await call("add_practice_type");
  const pages = PEOPLE.map((path) => site + path);
  await startEnricher("extract_dom_data", pages, {}, "Profile");
}

const selectPeople = () => reveal([...nodes.value.values()].flatMap(({ id, type }) => (type === "Person" ? id : [])));

export const STEPS: Step[] = [
  {
    title: "Start with a name",
    text: "You have a tip: Inés Varga left the Harbour Authority, and her new company then won berth 7. Everyone here is made up, and the site that you will read runs on this computer.",
    helps: [["Add Inés Varga", () => addLeads({ text: "Inés Varga", type: "Person" })]],
  },
  {
    title: "Capture the pages",
    text: "In a real case you would right-click her and search the web. Here, add the three profiles that a search would find, and then click Capture on the right. Activity, on the left, says when they are saved.",
    helps: [["Add the three profiles", addPages(PEOPLE)]],
  },
  {
    title: "Show it what to read",
    text: "Select her page and click “Point at fields”. Click her name. Click “A list”, then both employers, then Director, 2021 and now. Change “No linked node” to Organization, and “Each page describes” to Person. Name the type Profile, and save it.",
    helps: [
      ["Select her page", addPages(PEOPLE.slice(0, 1))],
      ["Do it for me", teach],
    ],
  },
  {
    title: "Join the two Inés Vargas",
    text: "One is the name that you added, and the other is the person whom the page describes. A matching name proves nothing, so only you can merge them.",
    helps: [["Likely duplicates", () => openDialog(<DuplicatesDialog />)]],
  },
  {
    title: "Find a tie and check its evidence",
    text: "Select the people, right-click one and choose “What they share”. Two of them were at the Harbour Authority in the same years. Click the job under a name, and the saved page opens at that line.",
    helps: [["Select the people", selectPeople]],
  },
  {
    title: "Look for a tie between the companies",
    text: "Add the two companies' pages and click Capture. When they are saved, click Run and choose “Find analytics and ad ids”. One id on both sites suggests that the same people run them.",
    helps: [["Add the two companies", addPages(COMPANIES)]],
  },
  {
    title: "See what a failure looks like",
    text: "Add the members' page and click Capture. Activity says “login required”, and never that nothing was found. To go on, click “Log in” there. The user name and the password are both demo.",
    helps: [["Add the members' page", addPages(["/members/berth-7"])]],
  },
  {
    title: "Write the report",
    text: "Select what you found and click “Add to the report”. Then click Report at the top right, write between the findings and download it. Each finding cites a numbered source. For a real case, click the project's name at the top left and start a new project.",
  },
];
