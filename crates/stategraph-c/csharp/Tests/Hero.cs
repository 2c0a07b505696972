// The Unity guide's script. It is only compiled, against the stand-ins.
#nullable disable
#pragma warning disable CA1050, CA1051 // Unity's scripts have no namespace, and public fields
using Stategraph;
using UnityEngine;

public class Hero : MonoBehaviour
{
    public StateGraphBehaviour graph;

    public void Attack() => graph.Instance.Command("attack");

    private void Start() => graph.Instance.Entered += (in GraphOutput output) => Debug.Log(output.Name);
}
