import { useState } from "preact/hooks";
import { call } from "../api/client";
import { Choice, Input } from "../parts/controls";
import { t } from "../words/words";
import { type Setting, SettingField, SettingsPanel, statusOf, useForm } from "./form";

/** The prefixes of `provider:name`. */
const providers = () =>
  [
    ["anthropic", "Anthropic"],
    ["openai", "OpenAI"],
    ["google", "Google"],
    ["ollama", t("Ollama, on this computer")],
    ["openai-chat", t("Another OpenAI-compatible server")],
  ] as const;

function split(model: string): [provider: string | undefined, name: string] {
  const [, prefix, name = ""] = /^(anthropic|openai(?:-\w+)?|google(?:-gla)?|gemini|ollama):(.*)/i.exec(model) ?? [];
  return prefix ? [prefix.toLowerCase(), name] : [model ? "openai-chat" : undefined, model];
}

export function ModelSettings({ settings }: { settings: Setting[] }) {
  const form = useForm(settings);
  const [chosen, setChosen] = useState("anthropic");
  const [provider = chosen, name] = split(form.text("model"));
  const model = form.get("model");
  const setModel = (prefix: string, text: string) => {
    setChosen(prefix);
    form.type("model", text.trim() && `${prefix}:${text.trim()}`);
  };
  const isListed = providers().some(([each]) => each === provider);
  const needsAddress = provider === "openai-chat";
  return (
    <SettingsPanel
      form={form}
      test={() => call("check_setting", { name: "model" })}
      note={t("The test sends one short question, and nothing from your projects.")}
    >
      <p>
        {t("Only Echo needs a model. Its provider receives whatever Echo reads, so a local model is the most private.")}
      </p>
      <div class="pair">
        <Choice
          label={t("Provider")}
          value={provider}
          options={[...providers(), ...(isListed ? [] : [[provider, provider] as const])]}
          onChange={(prefix) => {
            setModel(prefix, name);
            form.type("model_url", ""); // it was the former provider's
          }}
        />
        <Input
          label={t("Name of the model")}
          hint={(model && statusOf(model)) ?? t("As the provider writes it. It must support tool calls.")}
          value={name}
          onChange={(text) => setModel(provider, text)}
        />
      </div>
      <SettingField
        form={form}
        name="model_url"
        label={t(needsAddress ? "Address of the server" : "Address of the server, if not the usual one")}
        required={needsAddress} // or OpenAI itself would be asked
        placeholder={needsAddress ? "http://localhost:8080/v1" : ""}
      />
      <SettingField form={form} name="model_api_key" label={t("API key")} />
      <details>
        <summary>{t("Limits of one turn")}</summary>
        <div class="pair">
          <SettingField form={form} name="echo_max_steps" />
          <SettingField form={form} name="echo_max_tokens" />
        </div>
      </details>
    </SettingsPanel>
  );
}
