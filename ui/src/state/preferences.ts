import { computed, effect, signal } from "@preact/signals";

function remembered<Choice extends string>(name: string, choices: Choice[], otherwise: Choice) {
  const choice = signal(choices.find((each) => each === localStorage.getItem(name)) ?? otherwise);
  const choose = (chosen: Choice) => {
    localStorage.setItem(name, chosen);
    choice.value = chosen;
  };
  return [choice, choose] as const;
}

const browserLanguage = navigator.language.startsWith("es") ? "es" : "en";
export const [language, chooseLanguage] = remembered("language", ["en", "es"], browserLanguage);
export const [theme, chooseTheme] = remembered("theme", ["system", "light", "dark"], "system");

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", () => {
  systemIsDark.value = darkQuery.matches;
});
export const isDark = computed(() => (theme.value === "system" ? systemIsDark.value : theme.value === "dark"));

effect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});
