export const screening = {
  "Screen against watchlists": "Cotejar con listas de vigilancia",
  "Screening happens on this machine, and no name leaves it. Each hit waits for your review.":
    "El cotejo se hace en este equipo y ningún nombre sale de él. Cada coincidencia espera tu revisión.",
  "Entries: {entries}. Date: {date}.": "Entradas: {entries}. Fecha: {date}.",
  "Remove the list": "Quitar la lista",
  "Download the UN's list": "Descargar la lista de la ONU",
  "Download OFAC's list": "Descargar la lista de OFAC",
  "Load a list from files": "Cargar una lista desde archivos",
  "Address of another list": "Dirección de otra lista",
  "Download this list": "Descargar esta lista",
  "Screen all people and organisations": "Cotejar todas las personas y organizaciones",
};
